#include "server/match/recovery.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "server/store/simulation_version.hpp"

namespace redoubt::match {
namespace {

using How = Recovered::How;

Plan plan_of(const store::Origin& origin) {
  return {origin.match_id,     origin.map,        origin.rules.front().name, origin.seed,
          origin.enemies,      origin.difficulty, origin.is_private,         {},
          origin.opened_unix_s};
}

// Even from a journal whose steps are of no use, so that everyone's token still finds their seat.
store::Company latest_company(const store::SavedMatch& saved) {
  store::Company company;
  if (saved.checkpoint) company = saved.checkpoint->head.company.value_or(company);
  for (const store::Entry& entry : saved.entries) company = entry.company.value_or(company);
  return company;
}

// Keeps what cannot be used where it will not be written over, and says why.
Result<> clear_away(const store::MatchFolder& folder, store::SavedMatch& saved, Tick checkpoint) {
  if (saved.fault) {
    for (const Tick start : folder.journals()) {
      if (start >= checkpoint) saved.strays.push_back(folder.journal_path(start));
    }
    saved.complaints.push_back(*saved.fault);
    saved.end = {checkpoint};
  }
  if (saved.strays.empty()) return {};
  return folder.set_aside(saved.strays).map([&](const std::filesystem::path& shelf) {
    for (const Error& complaint : saved.complaints) {
      spdlog::error("match {}: {}; it is kept in {}", folder.match_id(), complaint.message(),
                    shelf.string());
    }
  });
}

}  // namespace

Recovery::Recovery(Catalog& catalog, engine::Pool& pool, Scribes& scribes,
                   MakeServices make_services)
    : catalog_(catalog), pool_(pool), scribes_(scribes), make_services_(std::move(make_services)) {}

Recovered Recovery::recover(const store::MatchFolder& folder, const std::stop_token& stop) {
  Result<Recovered> recovered = fail("", "the server died twice while recovering it");
  if (folder.begin_attempt() < kMaxRecoveryAttempts) recovered = resume(folder, stop);
  folder.end_attempt();
  if (recovered) return std::move(*recovered);

  const Result<std::filesystem::path> shelf = folder.set_aside();
  spdlog::error("match {} cannot be resumed: {}; {}", folder.match_id(),
                recovered.error().message(),
                shelf ? "it is kept in " + shelf->string() : shelf.error().message());
  return {};
}

Result<Recovered> Recovery::resume(const store::MatchFolder& folder, const std::stop_token& stop,
                                   std::optional<Error> divergence) {
  const Clock::time_point began = Clock::now();
  const Result<store::Origin> origin = folder.read_origin();
  if (!origin) return fail(origin.error());
  Result<game::Rules> rules = game::parse_rules(origin->rules, (folder.path() / "origin").string());
  if (!rules) return fail(rules.error());
  const Result<Ground> ground = ground_of(folder, *origin);
  if (!ground) return fail(ground.error());
  Result<store::SavedMatch> saved = store::read_saved_match(folder, store::simulation_version());
  if (!saved) return fail(saved.error());
  if (divergence) saved->fault = std::move(divergence);

  const Tick checkpoint = saved->tick();
  const store::Company company = latest_company(*saved);
  const auto journal = std::make_shared<Journal>(scribes_, folder, *origin, ground->packed);
  const auto room = std::make_shared<Room>(plan_of(*origin), company);
  auto match = std::make_unique<Match>(
      room,
      store::setup_of(*origin, ground->level, std::make_shared<game::Rules>(std::move(*rules))),
      make_services_(*origin, ground->packed, journal, checkpoint));
  if (const Result<> fits = match->restore(std::move(saved->checkpoint)); !fits) {
    return fail(folder.checkpoint_path(checkpoint).string(), fits.error().cause);
  }

  if (saved->fault) {
    match->recall({.company = company});
  } else if (const std::optional<Tick> tick = run_again(*match, saved->entries, stop)) {
    match.reset();
    return resume(folder, stop,
                  Error{folder.journal_path(checkpoint).string(),
                        fmt::format("running it again gave another hash at tick {}", *tick)});
  }
  if (stop.stop_requested()) return Recovered{How::interrupted};
  if (Result<> cleared = clear_away(folder, *saved, checkpoint); !cleared) {
    return fail(cleared.error());
  }

  journal->resume(checkpoint, saved->end, company);
  match->wait_for_players();
  const std::chrono::duration<double> took = Clock::now() - began;
  spdlog::info("match {} resumed at tick {}, from the checkpoint at {}, in {:.2f} s",
               origin->match_id, match->game().state().progress.tick, checkpoint, took.count());
  return Recovered{saved->fault ? How::from_checkpoint : How::exactly, room, std::move(match)};
}

Result<Ground> Recovery::ground_of(const store::MatchFolder& folder, const store::Origin& origin) {
  SerialFork fork;
  if (catalog_.has_map(origin.map)) {
    const Result<Ground>& offered = catalog_.ground(origin.map, fork);
    if (offered && offered->packed->digest == origin.map_digest) return offered;
  }
  if (retired_.contains(origin.map_digest)) return retired_.at(origin.map_digest);

  Result<store::PackedMap> packed = folder.read_map(origin.map_digest);
  if (!packed) return fail(packed.error());
  return store::unpack_map(packed->bytes, origin.map)
      .and_then([&](terrain::Map map) { return game::bake_level(std::move(map), fork); })
      .map([&](std::shared_ptr<const game::Level> level) {
        return retired_[origin.map_digest] = {
                   std::move(level), std::make_shared<const store::PackedMap>(std::move(*packed))};
      });
}

std::optional<Tick> Recovery::run_again(Match& match, std::span<const store::Entry> entries,
                                        const std::stop_token& stop) {
  const Tick& tick = match.game().state().progress.tick;
  bool same = true;
  const auto run = [&](const store::Step& step) {
    if (match.game().is_small()) {
      same = match.run_again(step, engine::kSerial);
    } else {
      pool_.run([&] { same = match.run_again(step, engine::kForkJoin); });
    }
  };
  for (const store::Entry& entry : entries) {
    const Tick until = entry.step ? entry.step->tick : entry.continues_at;
    while (tick < until && !stop.stop_requested()) run({tick});
    if (stop.stop_requested()) break;
    if (entry.step) run(*entry.step);
    if (!same) return tick;
    match.recall(entry);
  }
  return std::nullopt;
}

}  // namespace redoubt::match
