#include "server/store/saved_match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

Result<> check_game(const Entry& entry, const game::Game& game) {
  if (entry.game.empty() || entry.game == game.type().name()) return {};
  return fail("", fmt::format("it is of the game {}, and the match of {}", quote(entry.game),
                              quote(game.type().name())));
}

Result<Entry> restore_checkpoint(const MatchStore& store, Tick tick, game::Game& game) {
  Result<Checkpoint> checkpoint = store.read_checkpoint(tick);
  if (!checkpoint) return fail(checkpoint.error());
  const Result<> restored =
      check_game(checkpoint->head, game).and_then([&] { return game.restore(checkpoint->state); });
  if (restored) return std::move(checkpoint->head);
  return fail(store.place(Part::checkpoint(tick)), restored.error().cause, restored.error().remedy);
}

void restore_newest_checkpoint(const MatchStore& store, std::vector<Tick> ticks, game::Game& game,
                               SavedMatch& saved) {
  for (; !ticks.empty(); ticks.pop_back()) {
    Result<Entry> head = restore_checkpoint(store, ticks.back(), game);
    if (head) {
      saved.checkpoint = std::move(*head);
      return;
    }
    saved.unusable.push_back(Part::checkpoint(ticks.back()));
    saved.bad_checkpoints.push_back(head.error());
  }
}

// Chains the journals that follow the checkpoint. The writer completes each before anything points
// to it, so a referenced journal that is missing or empty has been lost.
class JournalChain {
 public:
  JournalChain(const MatchStore& store, const game::Game& game, SavedMatch& saved)
      : store_(store), game_(game), saved_(saved), reached_(saved.tick()) {
    saved.last = {saved.tick()};
  }

  Result<> add(Tick start) {
    const Part part = Part::journal(start);
    const std::string place = store_.place(part);
    Result<Bytes> bytes = store_.read(part);
    Result<JournalFile> journal =
        bytes.and_then([&](const Bytes& file) { return read_journal(file, start, place); });
    if (!journal) return fail(journal.error());
    for (const Entry& entry : journal->entries) {
      const Result<> same = check_game(entry, game_);
      if (!same) return fail(place, same.error().cause);
    }

    if (!awaits_last_ || start != saved_.last.start) {
      if (journal->entries.size() <= 1 && !journal->damaged_at) {
        saved_.unused.push_back(part);
        return {};
      }
      if (start < reached_ || start - reached_ > kMaxMissingTicks) {
        saved_.unusable.push_back(part);
        saved_.losses.push_back({place, "it does not follow the journals before it"});
        return {};
      }
      finish();
      saved_.losses.push_back({place, "entries before it may be missing"});
      saved_.entries.push_back({.continues_at = start});
    }

    if (journal->damaged_at) {
      saved_.losses.push_back({place, fmt::format("damaged at byte {}", *journal->damaged_at)});
    } else if (journal->entries.empty()) {
      saved_.losses.push_back({place, "the journal has been emptied"});
    }
    bytes->resize(journal->entries.empty() ? 0 : journal->used_bytes);
    saved_.last = {start, std::move(*bytes)};
    saved_.journals.push_back(part);
    awaits_last_ = false;
    reached_ = start;
    for (Entry& entry : journal->entries) take(std::move(entry), place);
    return {};
  }

  void finish() {
    if (!awaits_last_) return;
    saved_.losses.push_back(
        {store_.place(Part::journal(saved_.last.start)), "the journal is missing"});
  }

 private:
  void take(Entry entry, const std::string& place) {
    if (entry.simulation != 0) writer_ = entry.simulation;
    if (entry.step) reached_ = std::uint64_t{entry.step->tick} + 1;
    if (entry.step && writer_ != 0 && writer_ != game_.type().simulation_version() &&
        !saved_.foreign) {
      saved_.foreign = Error{place, "another version of the simulation wrote it"};
    }
    if (entry.continues_at != 0) {
      saved_.last = {entry.continues_at};
      reached_ = entry.continues_at;
      awaits_last_ = true;
    }
    saved_.entries.push_back(std::move(entry));
  }

  const MatchStore& store_;
  const game::Game& game_;
  SavedMatch& saved_;
  std::uint64_t reached_;
  std::uint64_t writer_ = 0;  // the simulation of the latest entry, if that is known
  bool awaits_last_ = true;   // something points to saved_.last, and it has not been read
};

}  // namespace

Result<SavedMatch> read_saved_match(const MatchStore& store, game::Game& game) {
  const Result<MatchStore::Contents> contents = store.contents();
  if (!contents) return fail(contents.error());
  SavedMatch saved;
  restore_newest_checkpoint(store, contents->checkpoints, game, saved);
  if (game.status().tick != saved.tick()) {
    return fail(store.place(Part::checkpoint(saved.tick())), "its state is of another tick");
  }
  const std::vector<Tick>& journals = contents->journals;
  if (!saved.checkpoint && (journals.empty() || journals.front() != 0)) {
    if (!saved.bad_checkpoints.empty()) return fail(saved.bad_checkpoints.front());
    if (!journals.empty()) {
      return fail(store.place(Part::checkpoint(journals.front())), "the checkpoint is missing");
    }
  }

  JournalChain chain(store, game, saved);
  for (const Tick start : journals) {
    if (start < saved.tick()) continue;
    if (Result<> added = chain.add(start); !added) return fail(added.error());
  }
  chain.finish();
  return saved;
}

}  // namespace redoubt::store
