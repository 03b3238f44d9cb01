// Applies a journal's commands to a game that may not be in the state that they were given in.
#pragma once

#include <map>
#include <vector>

#include "server/store/journal_file.hpp"

namespace redoubt::match {

// Structures share one series of ids with enemies, so in such a game the same build gets another
// id. This follows each structure from its build to the commands that name it.
class CommandReapplier {
 public:
  // The game is at the checkpoint that the entries follow, and outlives this. It takes the commands
  // that were refused out of the entries, since their players were told so.
  CommandReapplier(defense::Game& game, std::vector<store::Entry>& entries);

  // Runs the entry's step, whose tick must be the game's next. It leaves the step and its receipts
  // as they are in this game.
  void run(store::Entry& entry, const engine::Schedule& schedule);
  // From here on the journal knows structures by the ids that an earlier recovery gave them.
  void adopt(const std::vector<store::StructureId>& renumbered);
  // Those that this game has.
  [[nodiscard]] std::vector<store::StructureId> structure_ids() const;

  // Of the commands that were accepted the first time.
  [[nodiscard]] std::size_t accepted() const { return accepted_; }
  [[nodiscard]] std::size_t refused() const { return refused_; }

 private:
  void translate(defense::Command& command) const;

  defense::Game& game_;
  std::map<EntityId, EntityId> ids_;  // from the journal's to this game's
  std::size_t accepted_ = 0;
  std::size_t refused_ = 0;
};

}  // namespace redoubt::match
