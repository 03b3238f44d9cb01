// Applies a journal's commands to a game that may not be in the state that they were given in.
#pragma once

#include <map>
#include <vector>

#include "server/store/journal_file.hpp"

namespace redoubt::match {

// In such a game the same command may create an entity with another id. This follows each entity
// from the command that made it to those that name it.
class CommandReapplier {
 public:
  // The game is at the checkpoint that the entries follow, and outlives this. It takes the commands
  // that were refused out of the entries, since their players were told so.
  CommandReapplier(game::Game& game, std::vector<store::Entry>& entries);

  // Runs the entry's step, whose tick must be the game's next. It leaves the step and its receipts
  // as they are in this game.
  void run(store::Entry& entry, const engine::Schedule& schedule);
  // From here on the journal knows entities by the ids that an earlier recovery gave them.
  void adopt(const std::vector<game::PlacedEntity>& renumbered);

  // Of the commands that were accepted the first time.
  [[nodiscard]] std::size_t accepted() const { return accepted_; }
  [[nodiscard]] std::size_t refused() const { return refused_; }

 private:
  void translate(game::Command& command) const;

  game::Game& game_;
  std::map<EntityId, EntityId> ids_;  // from the journal's to this game's
  std::size_t accepted_ = 0;
  std::size_t refused_ = 0;
};

}  // namespace redoubt::match
