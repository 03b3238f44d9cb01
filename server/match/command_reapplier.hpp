// Applies a journal's commands to a game whose state may differ from when they were issued.
#pragma once

#include <map>
#include <vector>

#include "server/store/journal_file.hpp"

namespace redoubt::match {

// In such a game the same command may create an entity with another id. This class maps the ids of
// created entities for later commands that refer to them.
class CommandReapplier {
 public:
  // The game must be at the checkpoint preceding the entries, and must outlive this object. Removes
  // refused commands from the entries, since their players were told of the refusal.
  CommandReapplier(game::Game& game, std::vector<store::Entry>& entries);

  // Runs the entry's step, whose tick must be the game's next. Rewrites the step and its receipts
  // to match this game.
  void run(store::Entry& entry, const engine::Schedule& schedule);
  // Later journal entries use the entity ids that an earlier recovery assigned.
  void adopt(const std::vector<game::PlacedEntity>& renumbered);

  // These count only commands that were originally accepted.
  [[nodiscard]] std::size_t accepted() const { return accepted_; }
  [[nodiscard]] std::size_t refused() const { return refused_; }

 private:
  void translate(game::Command& command) const;

  game::Game& game_;
  std::map<EntityId, EntityId> ids_;  // journal id to id in this game
  std::size_t accepted_ = 0;
  std::size_t refused_ = 0;
};

}  // namespace redoubt::match
