// Works out, from whatever a crash left in a match's folder, how far the match can be taken.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "server/store/match_folder.hpp"

namespace redoubt::store {

// Recovery runs at most this many ticks of which it has no journal, to reach a later one.
inline constexpr Tick kMaxMissingTicks = 3600 * kTicksPerSecond;

// The journal that the next entry goes into.
struct OpenJournal {
  Tick start = 0;
  Bytes bytes;  // what it holds so far, to the end of its last sound entry; none if it was lost
};

struct SavedMatch {
  // The head of the newest that is sound. With none, the match starts over from its origin.
  std::optional<Entry> checkpoint;
  // Every sound one that follows it. `continues_at` leads from each journal to the next.
  std::vector<Entry> entries;
  OpenJournal last;
  std::optional<Error> foreign;  // if another version of the simulation recorded any step
  std::vector<Error> losses;     // where entries are missing
  std::vector<Error> bad_checkpoints;

  std::vector<std::filesystem::path> journals;  // those that were read
  // These two must go before the match is resumed. The second are journals that were begun just
  // before a crash, and hold nothing.
  std::vector<std::filesystem::path> unusable;
  std::vector<std::filesystem::path> unused;

  [[nodiscard]] Tick tick() const { return checkpoint ? checkpoint->tick : 0; }
};

// Restores the newest sound checkpoint into the game, which must be at its start. It changes no
// file. It fails if a journal cannot be opened or is of a later version, or if all checkpoints are
// damaged and the journals do not go back to the start.
[[nodiscard]] Result<SavedMatch> read_saved_match(const MatchFolder& folder, game::Game& game);

}  // namespace redoubt::store
