#include "server/store/saved_match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <utility>

namespace redoubt::store {
namespace {

void read_newest_checkpoint(const MatchFolder& folder, SavedMatch& saved) {
  for (std::vector<Tick> ticks = folder.checkpoints(); !ticks.empty(); ticks.pop_back()) {
    Result<Save> save = folder.read_checkpoint(ticks.back());
    if (save) {
      saved.checkpoint = std::move(*save);
      saved.checkpoint->head.tick = ticks.back();
      return;
    }
    saved.strays.push_back(folder.checkpoint_path(ticks.back()));
    saved.complaints.push_back(save.error());
  }
}

// Adds the journal that starts at the end of what has been read. True if it leads on to another.
bool read_next_journal(const MatchFolder& folder, std::uint64_t simulation, SavedMatch& saved) {
  const std::string place = folder.journal_path(saved.end.start).string();
  std::ifstream stream(place, std::ios::binary);
  Result<JournalFile> journal = read_journal(stream, place);
  if (!journal) {
    saved.fault = journal.error();
    return false;
  }
  std::vector<Entry>& entries = journal->entries;
  const bool ours = entries.empty() || entries.front().simulation == simulation;
  if (!entries.empty() && entries.front().tick != saved.end.start) {
    saved.fault = Error{place, "the journal starts at another tick than its name"};
    return false;
  }
  if (journal->ending == Ending::damaged) {
    saved.fault = Error{place, fmt::format("damaged after byte {}", journal->sound_bytes)};
  } else if (!ours &&
             std::ranges::any_of(entries, [](const Entry& e) { return e.step.has_value(); })) {
    saved.fault = Error{place, "another version of the simulation wrote this journal"};
  }

  const Tick next = entries.empty() ? 0 : entries.back().continues_at;
  saved.end =
      next != 0 ? JournalEnd{next} : JournalEnd{saved.end.start, ours ? journal->sound_bytes : 0};
  std::ranges::move(entries, std::back_inserter(saved.entries));
  return next != 0 && !saved.fault;
}

}  // namespace

Result<SavedMatch> read_saved_match(const MatchFolder& folder, std::uint64_t simulation) {
  SavedMatch saved;
  read_newest_checkpoint(folder, saved);
  const std::vector<Tick> journals = folder.journals();
  const auto exists = [&](Tick start) { return std::ranges::binary_search(journals, start); };
  if (!saved.complaints.empty() && !saved.checkpoint && !exists(0)) {
    return fail(saved.complaints.front());
  }

  saved.end = {saved.tick()};
  while (exists(saved.end.start) && read_next_journal(folder, simulation, saved)) {
  }
  // A full disk leaves these: a journal was cut short, and the checkpoint after it was not written.
  for (const Tick start : journals) {
    if (saved.fault || start <= saved.end.start) continue;
    saved.strays.push_back(folder.journal_path(start));
    saved.complaints.push_back({saved.strays.back().string(), "the ticks before it are missing"});
  }
  return saved;
}

}  // namespace redoubt::store
