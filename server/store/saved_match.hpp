// Works out how much of a match can be recovered from what a crash left of it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/store/storage.hpp"

namespace redoubt::store {

// Recovery runs at most this many ticks without journal entries to reach a later entry.
inline constexpr Tick kMaxMissingTicks = 3600 * kTicksPerSecond;

struct SavedMatch {
  // The head of the newest valid checkpoint. Without one, the match restarts from its origin.
  std::optional<Entry> checkpoint;
  // Every valid entry after the checkpoint. `continues_at` links each journal to the next.
  std::vector<Entry> entries;
  OpenJournal last;
  std::optional<Error> foreign;  // if another version of the simulation recorded any step
  std::vector<Error> losses;     // where entries are missing
  std::vector<Error> bad_checkpoints;

  std::vector<Part> journals;  // those that were read
  // Both sets must be removed before the match resumes. `unused` holds empty journals that
  // were created just before a crash.
  std::vector<Part> unusable;
  std::vector<Part> unused;

  [[nodiscard]] Tick tick() const { return checkpoint ? checkpoint->tick : 0; }
};

// Restores the newest valid checkpoint into the game, which must be at its start. It changes
// nothing that is stored. It fails if a journal cannot be opened or is of a later version, or if
// all checkpoints are damaged and the journals do not go back to the start.
[[nodiscard]] Result<SavedMatch> read_saved_match(const MatchStore& store, game::Game& game);

}  // namespace redoubt::store
