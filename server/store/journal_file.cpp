#include "server/store/journal_file.hpp"

#include <algorithm>
#include <utility>

#include "protocol/journal_generated.h"

namespace redoubt::store {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

// Ends each payload, where FlatBuffers ignores it. See scan_records().
constexpr std::uint8_t kLastByte = 0xA5;

// A seat's commands and receipts are in the same order. If the seat has extra receipts, as for
// chat, they cannot be paired, so its commands get numbers that match no receipt.
void number_by_receipt(Step& step, const std::vector<Receipt>& receipts) {
  for (PlayerId seat = 0; seat < game::kMaxSeats; ++seat) {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t i = 0; i < receipts.size(); ++i) {
      if (receipts[i].seat == seat) numbers.push_back(i + 1);
    }
    std::vector<game::Command*> ordered;
    for (game::Command& command : step.commands) {
      if (command.player == seat && command.sequence != 0) ordered.push_back(&command);
    }
    for (std::size_t i = 0; i < ordered.size(); ++i) {
      const auto beyond = static_cast<std::uint32_t>(receipts.size() + i + 1);
      ordered[i]->sequence = numbers.size() == ordered.size() ? numbers[i] : beyond;
    }
  }
}

// Whether the entry can come next in a journal that began at `start` and has got to `reached`.
bool follows(const Entry& entry, Tick start, std::uint64_t reached) {
  const auto is_ahead = [&](Tick tick, Tick span) {
    return tick >= reached && tick - start < span;
  };
  return (entry.tick == 0 || entry.tick == start) &&
         (!entry.step || is_ahead(entry.step->tick, game::kCheckpointTicks)) &&
         (entry.continues_at == 0 || (!entry.step && entry.continues_at > start &&
                                      is_ahead(entry.continues_at, game::kCheckpointTicks + 1)));
}

}  // namespace

void append_entry(Bytes& file, const Entry& entry) {
  Builder builder;
  const auto roster_state =
      entry.roster_state ? write_roster_state(builder, *entry.roster_state) : 0;
  const auto step = entry.step ? write_step(builder, *entry.step) : 0;
  std::vector<stored::Receipt> receipts;
  receipts.reserve(entry.receipts.size());
  for (const Receipt& each : entry.receipts) {
    receipts.emplace_back(each.sequence, each.tick, each.entity, each.seat, each.refusal);
  }
  std::vector<stored::PlacedEntity> ids;
  ids.reserve(entry.renumbered.size());
  for (const auto& [id, cell, y] : entry.renumbered) ids.emplace_back(id, cell.x, cell.z, y);
  const ByteView table = finish(
      builder, stored::CreateEntryDirect(builder, entry.simulation, entry.tick, roster_state, step,
                                         receipts.empty() ? nullptr : &receipts, entry.continues_at,
                                         ids.empty() ? nullptr : &ids, kJournalFormat.version,
                                         /*numbered_by_receipt=*/true,
                                         entry.game.empty() ? nullptr : entry.game.c_str()));
  Bytes payload(table.size() + 1, kLastByte);
  std::ranges::copy(table, payload.begin());
  append_record(file, payload);
}

std::optional<Entry> unpack_entry(ByteView record) {
  const Bytes aligned(record.begin(), record.end());
  const auto* stored = verified<stored::Entry>(aligned);
  if (stored == nullptr || stored->version() > kJournalFormat.version) return std::nullopt;
  Entry entry{stored->simulation(), stored->tick()};
  if (const stored::RosterState* roster_state = stored->roster_state()) {
    entry.roster_state = read_roster_state(*roster_state, record.size());
    if (!entry.roster_state) return std::nullopt;
  }
  entry.game = flatbuffers::GetString(stored->game());
  std::size_t budget_bytes = record.size();
  if (stored->step() != nullptr) entry.step = read_step(*stored->step(), budget_bytes);
  for_each_in(stored->receipts(), [&](const stored::Receipt* each) {
    entry.receipts.push_back(
        {each->seat(), each->refusal(), each->sequence(), each->tick(), each->entity()});
  });
  if (entry.step && !stored->numbered_by_receipt()) number_by_receipt(*entry.step, entry.receipts);
  entry.continues_at = stored->continues_at();
  for_each_in(stored->renumbered(), [&](const stored::PlacedEntity* each) {
    entry.renumbered.push_back({each->id(), {each->cell_x(), each->cell_z()}, each->y()});
  });

  const bool sound = entry.step.has_value() == (stored->step() != nullptr) &&
                     std::ranges::all_of(entry.receipts, [](const Receipt& receipt) {
                       return receipt.seat < game::kMaxSeats;
                     });
  return sound ? std::optional(std::move(entry)) : std::nullopt;
}

Result<JournalFile> read_journal(ByteView file, Tick start, const std::string& place) {
  const RecordScan scan = scan_records(file);
  JournalFile journal{.damaged_at = scan.damaged_at};
  std::uint64_t reached = start;
  for (const auto& [payload, end] : scan.records) {
    std::optional<Entry> entry = unpack_entry(payload);
    const bool closed = !journal.entries.empty() && journal.entries.back().continues_at != 0;
    if (!entry || closed || !follows(*entry, start, reached)) {
      journal.damaged_at = std::min(journal.damaged_at.value_or(end), journal.used_bytes);
      continue;
    }
    if (entry->step) reached = std::uint64_t{entry->step->tick} + 1;
    journal.entries.push_back(std::move(*entry));
    journal.used_bytes = end;
  }
  // Entries carry a version too, so a header that disagrees with valid entries is merely damaged.
  if (journal.entries.empty() && !scan.records.empty()) {
    if (auto version = read_file_header(file, kJournalFormat, place); !version) {
      return fail(version.error());
    }
  }
  return journal;
}

}  // namespace redoubt::store
