#include "server/host/recovery.hpp"

#include <fmt/format.h>

#include <random>
#include <tuple>
#include <utility>

#include "server/host/crash_marks.hpp"
#include "shared/core/guarded.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::host {
namespace {

using How = Recovered::How;

match::MatchConfig config_of(const store::Origin& origin, const store::RosterState& roster_state,
                             const game::GameType& game) {
  return {origin.match_id,   origin.map,          origin.rules.front().name,
          origin.seed,       origin.enemies,      origin.difficulty,
          origin.is_private, roster_state.opener, origin.opened_unix_s,
          origin.game,       game.seats()};
}

store::RosterState latest_roster_state(const store::SavedMatch& saved) {
  store::RosterState roster_state;
  if (saved.checkpoint) roster_state = saved.checkpoint->roster_state.value_or(roster_state);
  for (const store::Entry& entry : saved.entries)
    roster_state = entry.roster_state.value_or(roster_state);
  return roster_state;
}

// Spectators are not stored, so ids restart from a random base to avoid reusing one that the
// operator saw before the restart.
match::ClientId random_client_id() {
  return match::ClientId{1000} * (1 + (std::random_device()() % 999'999));
}

// Keeps copies of the damaged parts, and removes those that are no longer needed.
void remove_bad_parts(const store::MatchStore& store, const store::SavedMatch& saved, bool exact) {
  store.discard(saved.unused, /*preserves=*/false);
  std::vector<store::Part> evidence = saved.unusable;
  if (!exact) evidence.insert(evidence.end(), saved.journals.begin(), saved.journals.end());
  if (evidence.empty()) return;

  const Result<std::string> place = store.keep_copies(evidence);
  log::warn(log::MatchId{store.match_id()}, "{}",
            place ? "copies of those files are in " + *place : place.error().message());
  store.discard(saved.unusable, /*preserves=*/!place);
}

store::JournalStart where_to_resume(const store::Origin& origin, const LoadedMap& map,
                                    store::SavedMatch& saved) {
  store::JournalStart start{origin, map.packed, std::move(saved.last), /*is_new_match=*/false};
  if (saved.journals.size() >= 2) {
    start.previous = static_cast<Tick>(saved.journals[saved.journals.size() - 2].number);
  }
  return start;
}

}  // namespace

// A match restored to its checkpoint, with the journal entries that follow.
struct Recovery::Stored {
  store::Origin origin;
  LoadedMap map;
  store::SavedMatch saved;
  Tick checkpoint = 0;
  std::shared_ptr<store::Journal> journal;
  std::shared_ptr<match::Room> room;
  std::unique_ptr<match::Match> match;
};

Recovery::Recovery(Catalog& catalog, engine::Pool& pool, store::JournalWorkers& workers,
                   MakeServices make_services, Now now)
    : catalog_(catalog),
      pool_(pool),
      workers_(workers),
      make_services_(std::move(make_services)),
      now_(std::move(now)) {}

Recovered Recovery::recover(const std::shared_ptr<const store::MatchStore>& store,
                            const std::stop_token& stop) {
  Result<Recovered> recovered = fail("", "it was running at the server's last two crashes");
  if (store->count_crashes() < 2) recovered = guarded([&] { return resume(store, stop); });
  if (recovered) return std::move(*recovered);
  if (store->ownership(now_()) == store::Ownership::lost) return {How::interrupted};

  const Result<std::string> place = store->set_aside();
  log::error(log::MatchId{store->match_id()}, "cannot be resumed: {}; {}",
             recovered.error().message(),
             place ? "it is kept in " + *place : place.error().message());
  return {};
}

Result<Recovered> Recovery::resume(const std::shared_ptr<const store::MatchStore>& store,
                                   const std::stop_token& stop, std::optional<Error> divergence) {
  const Clock::time_point began = now_();
  Result<Stored> stored = load(store);
  if (!stored) return fail(stored.error());
  auto& [origin, map, saved, checkpoint, journal, room, match] = *stored;

  if (!divergence) divergence = saved.foreign;
  const bool exact = !divergence && saved.losses.empty();
  std::optional<match::CommandReapplier> reapplier;
  if (!exact) reapplier.emplace(match->reapplier(saved.entries));
  if (const auto tick =
          replay_entries(*match, saved.entries, exact ? nullptr : &*reapplier, stop)) {
    match.reset();
    return resume(store, stop,
                  Error{store->place(store::Part::journal(checkpoint)),
                        fmt::format("running it again gave another hash at tick {}", *tick)});
  }
  if (stop.stop_requested() || store->ownership(now_()) == store::Ownership::lost)
    return Recovered{How::interrupted};

  const std::string& id = origin.match_id;
  for (const Error& bad : saved.bad_checkpoints) log::error(log::MatchId{id}, "{}", bad.message());
  for (const Error& loss : saved.losses) {
    log::error(log::MatchId{id}, "{}; commands may have been lost with it", loss.message());
  }
  if (divergence) log::warn(log::MatchId{id}, "{}", divergence->message());
  if (reapplier) {
    log::warn(log::MatchId{id},
              "its commands were applied at their ticks to a game that may differ: "
              "{} were accepted again, and {} refused",
              reapplier->accepted(), reapplier->refused());
  }
  remove_bad_parts(*store, saved, exact);

  // A journal that starts at this tick began with a checkpoint, so take that checkpoint again.
  const Tick tick = match->game().status().tick;
  const bool needs_checkpoint = !exact || tick == saved.last.start;
  journal->poll(now_());
  journal->resume(where_to_resume(origin, map, saved), checkpoint,
                  reapplier ? match->game().placed_entities() : std::vector<game::PlacedEntity>{});
  match->wait_for_players(needs_checkpoint);
  const std::chrono::duration<double> took = now_() - began;
  log::info(log::MatchId{id}, "resumed at tick {}, from the checkpoint at {}, in {:.2f} s", tick,
            checkpoint, took.count());
  How how = exact ? How::exactly : How::reapplied;
  if (!saved.losses.empty()) how = How::with_losses;
  return Recovered{how, std::move(room), std::move(match)};
}

Result<Recovery::Stored> Recovery::load(const std::shared_ptr<const store::MatchStore>& store) {
  const Result<store::Origin> origin = store->read_origin();
  if (!origin) return fail(origin.error());
  const std::string origin_path = store->place(store::Part::origin());
  const Result<const game::GameType*> type = catalog_.games().find(origin->game);
  if (!type) return fail(origin_path, type.error().cause);
  std::ignore =
      (*type)->simulation_version();  // the first call may be slow, through no match's fault
  const Result<LoadedMap> map = map_of(*store, *origin, **type);
  if (!map) return fail(map.error());

  const std::string crash_mark = store->crash_mark();
  const CrashScope scope(crash_mark, now_());
  Result<std::unique_ptr<game::Game>> game = map->level->create_game(origin->settings());
  if (!game) return fail(origin_path, game.error().message());
  Result<store::SavedMatch> saved = store::read_saved_match(*store, **game);
  if (!saved) return fail(saved.error());

  const Tick checkpoint = saved->tick();
  const store::RosterState roster = latest_roster_state(*saved);
  auto journal = std::make_shared<store::Journal>(workers_, store, **type, now_());
  auto room =
      std::make_shared<match::Room>(config_of(*origin, roster, **type), roster, random_client_id());
  auto match = std::make_unique<match::Match>(
      room, std::move(*game), make_services_(*origin, map->packed, journal, checkpoint));
  match->resume(saved->checkpoint);
  return Stored{
      *origin,         *map, std::move(*saved), checkpoint, std::move(journal), std::move(room),
      std::move(match)};
}

Result<LoadedMap> Recovery::map_of(const store::MatchStore& store, const store::Origin& origin,
                                   const game::GameType& type) {
  SerialFork fork;
  const Result<MapVersion> offered = catalog_.map(type, origin.map, fork);
  if (offered && offered->packed->digest == origin.map_digest) return LoadedMap(*offered);
  for (const LoadedMap& version : catalog_.live_versions(type, origin.map)) {
    if (version.packed->digest == origin.map_digest) return version;
  }

  const std::string crash_mark = store.crash_mark();
  const CrashScope scope(crash_mark, now_());
  Result<store::PackedMap> packed = store.read_map(origin.map_digest);
  if (!packed) return fail(packed.error());
  return store::unpack_map(packed->bytes, origin.map)
      .and_then([&](terrain::Map map) { return load_for(type, std::move(map), fork); })
      .map([&](LoadedMap loaded) {
        loaded.packed = std::make_shared<const store::PackedMap>(std::move(*packed));
        catalog_.remember(origin.map, {loaded});
        return loaded;
      });
}

std::optional<Tick> Recovery::replay_entries(match::Match& match, std::span<store::Entry> entries,
                                             match::CommandReapplier* reapplier,
                                             const std::stop_token& stop) {
  const auto tick = [&] { return match.game().status().tick; };
  bool same = true;
  const auto run = [&](store::Entry& entry) {
    const CrashScope scope(match.crash_mark(), now_());
    if (match.game().status().is_small) {
      same = match.replay_step(entry, reapplier, engine::kSerial);
    } else {
      pool_.run([&] { same = match.replay_step(entry, reapplier, engine::kForkJoin); });
    }
  };
  for (store::Entry& entry : entries) {
    const Tick until = entry.step ? entry.step->tick : entry.continues_at;
    while (tick() < until && !stop.stop_requested()) {
      store::Entry idle{.step = store::Step{tick()}};
      run(idle);
    }
    if (stop.stop_requested()) break;
    if (!entry.renumbered.empty() && reapplier != nullptr) reapplier->adopt(entry.renumbered);
    if (entry.step) run(entry);
    if (!same) return tick();
    match.recall(entry);
  }
  return std::nullopt;
}

}  // namespace redoubt::host
