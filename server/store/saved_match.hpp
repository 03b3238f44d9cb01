// Works out how much of a match can be recovered from what a crash left in its folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "server/store/match_folder.hpp"

namespace redoubt::store {

// Recovery runs at most this many ticks without journal entries to reach a later entry.
inline constexpr Tick kMaxMissingTicks = 3600 * kTicksPerSecond;

// The journal that the next entry goes into.
struct OpenJournal {
  Tick start = 0;
  Bytes bytes;  // contents up to the last valid entry; empty if the file was lost
};

struct SavedMatch {
  // The head of the newest valid checkpoint. Without one, the match restarts from its origin.
  std::optional<Entry> checkpoint;
  // Every valid entry after the checkpoint. `continues_at` links each journal to the next.
  std::vector<Entry> entries;
  OpenJournal last;
  std::optional<Error> foreign;  // if another version of the simulation recorded any step
  std::vector<Error> losses;     // where entries are missing
  std::vector<Error> bad_checkpoints;

  std::vector<std::filesystem::path> journals;  // those that were read
  // Both sets of files must be removed before the match resumes. `unused` holds empty journals that
  // were created just before a crash.
  std::vector<std::filesystem::path> unusable;
  std::vector<std::filesystem::path> unused;

  [[nodiscard]] Tick tick() const { return checkpoint ? checkpoint->tick : 0; }
};

// Restores the newest valid checkpoint into the game, which must be at its start. It changes no
// file. It fails if a journal cannot be opened or is of a later version, or if all checkpoints are
// damaged and the journals do not go back to the start.
[[nodiscard]] Result<SavedMatch> read_saved_match(const MatchFolder& folder, game::Game& game);

}  // namespace redoubt::store
