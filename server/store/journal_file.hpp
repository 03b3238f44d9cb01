// Journal entries, and the reader for one journal file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/store/records.hpp"
#include "server/store/roster_state.hpp"
#include "server/store/step.hpp"

namespace redoubt::store {

inline constexpr Format kJournalFormat{"journal", "RDJL", 3};

// How a player's command was answered.
struct Receipt {
  PlayerId seat = 0;
  wire::Refusal refusal = wire::Refusal::Accepted;
  std::uint32_t sequence = 0;
  Tick tick = 0;
  EntityId entity = kNoEntity;
};

// Its parts apply in this order.
struct Entry {
  // These two are set in a file's first entry. A recovery writes `simulation` again.
  std::uint64_t simulation = 0;
  Tick tick = 0;

  std::optional<RosterState> roster_state;
  std::optional<Step> step;
  std::vector<Receipt> receipts;  // a player command's sequence is its 1-based index here
  Tick continues_at = 0;          // in the last entry of a journal that was closed
  std::vector<game::PlacedEntity> renumbered;  // after a recovery that was not exact
  std::string game;                            // beside `simulation`; empty before version 3
};

void append_entry(Bytes& file, const Entry& entry);
// Returns nullopt if the record is invalid.
[[nodiscard]] std::optional<Entry> unpack_entry(ByteView record);

struct JournalFile {
  std::vector<Entry> entries;             // in rising tick order, within one checkpoint interval
  std::optional<std::size_t> damaged_at;  // the first byte from which entries may be missing
  std::size_t used_bytes = kFileHeaderBytes;  // to the end of the last of the entries
};

// Reads every valid entry, including those after damage. Fails only for a newer format version.
[[nodiscard]] Result<JournalFile> read_journal(ByteView file, Tick start, const std::string& place);

}  // namespace redoubt::store
