// The entries of a match's journal, and the reading of one file of them.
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
  // These two are in the first entry of a file. A recovery states its simulation again.
  std::uint64_t simulation = 0;
  Tick tick = 0;

  std::optional<RosterState> roster_state;
  std::optional<Step> step;
  std::vector<Receipt> receipts;  // a player's command in the step is numbered by its own, from 1
  Tick continues_at = 0;          // in the last entry of a journal that was closed
  std::vector<game::PlacedEntity> renumbered;  // after a recovery that was not exact
  std::string game;                            // beside `simulation`; empty before version 3
};

void append_entry(Bytes& file, const Entry& entry);
// Nothing if it is unsound.
[[nodiscard]] std::optional<Entry> unpack_entry(ByteView record);

struct JournalFile {
  std::vector<Entry> entries;  // their steps rise, within a checkpoint's span of the start
  std::optional<std::size_t> damaged_at;      // the first byte from which entries may be missing
  std::size_t used_bytes = kFileHeaderBytes;  // to the end of the last of the entries
};

// Reads every sound entry, those after damage too. It fails only for a later version.
[[nodiscard]] Result<JournalFile> read_journal(ByteView file, Tick start, const std::string& place);

}  // namespace redoubt::store
