// Works out, from whatever a crash left in a match's folder, how far the match can be taken.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "server/store/match_folder.hpp"

namespace redoubt::store {

// Where the next entry goes.
struct JournalEnd {
  Tick start = 0;
  std::uint64_t bytes = 0;  // 0 if the file is yet to be made
};

struct SavedMatch {
  // The newest that is sound. With none, the match starts over from its origin.
  std::optional<Save> checkpoint;
  std::vector<Entry> entries;  // all that follow it, up to the first fault
  JournalEnd end;
  // Why the entries' steps cannot be run again, if they cannot. Their company still holds.
  std::optional<Error> fault;
  // Files that are damaged or beyond reach, and why. They must go before the match is resumed.
  std::vector<std::filesystem::path> strays;
  std::vector<Error> complaints;

  [[nodiscard]] Tick tick() const { return checkpoint ? checkpoint->head.tick : 0; }
};

// It changes no file. It fails if there is neither a sound checkpoint nor a journal from the start.
[[nodiscard]] Result<SavedMatch> read_saved_match(const MatchFolder& folder,
                                                  std::uint64_t simulation);

}  // namespace redoubt::store
