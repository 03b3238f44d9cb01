#include "server/host/host.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "shared/core/guarded.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"
#include "shared/platform/sleep.hpp"

namespace redoubt::host {
namespace {

constexpr int kMaxRecoveryThreads = 4;

// A match that resumed without its part of the commit log could lose durable commands.
std::optional<Error> reason_to_wait(const Result<store::UnreadyMatches>& unready,
                                    const std::string& id) {
  if (!unready) return unready.error();
  return unready->contains(id) ? std::optional(unready->at(id)) : std::nullopt;
}

struct MapAndRules {
  LoadedMap map;
  std::vector<game::RulesText> rules;
};

Result<MapAndRules> content_of(Catalog& catalog, const game::GameType& type,
                               const match::MatchConfig& config) {
  if (const Challenges::Shared challenge = catalog.challenges().find(config.map)) {
    return MapAndRules{challenge->map, challenge->rules};
  }
  SerialFork fork;  // in the pool, a tick could steal a tile of the bake and be held up by it
  const Result<MapVersion> map = catalog.map(type, config.map, fork);
  if (!map) return fail(map.error());
  const auto rules = catalog.offer()->find_rules(type, config.rules);
  if (!rules) return fail(config.rules, "these rules have just been removed");
  return MapAndRules{*map, rules->texts};
}

void cancel(match::Room& room, const Lobby::Opened& opened, Denial::Reason reason,
            const std::string& why) {
  log::error(log::MatchId{room.config().id}, "cannot be opened: {}", why);
  room.close(why);
  room.report_removal(/*saved=*/true);
  opened(tl::make_unexpected(Denial{reason, why}));
}

}  // namespace

Host::Host(Catalog& catalog, engine::Pool& pool, HostOptions options)
    : catalog_(catalog),
      pool_(pool),
      options_(std::move(options)),
      journal_workers_(options_.storage != nullptr ? store::start_journal_threads(*options_.storage)
                                                   : nullptr),
      lobby_(catalog, options_.lobby,
             [this](std::shared_ptr<match::Room> room, Lobby::Opened opened) {
               setups_.push({std::move(room), std::move(opened)});
             }),
      ticker_(pool, options_.schedule, options_.tick_observer, Clock::now) {
  if (options_.storage != nullptr) {
    Result<store::MatchStores> inherited = options_.storage->inherited_matches();
    if (!inherited) throw std::runtime_error(inherited.error().message());
    resume(std::move(*inherited));
    threads_.emplace_back([this](const std::stop_token& stop) { run_recoveries(stop); });
  }
  threads_.emplace_back([this](const std::stop_token& stop) {
    while (const auto setup_request = setups_.pop(stop)) {
      auto reason = Denial::Reason::bad_map;
      const Result<> done = guarded([&] {
        return set_up(*setup_request).or_else([&](const Error& /*refusal*/) {
          reason = Denial::Reason::unplayable;
        });
      });
      if (!done)
        cancel(*setup_request->room, setup_request->opened, reason, done.error().message());
    }
  });
  threads_.emplace_back([this](const std::stop_token& stop) {
    platform::name_thread("queries");
    while (const auto query = queries_.pop(stop)) (*query)();
  });
  for (int i = 0; i <= options_.threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      platform::name_thread("ticks");
      ticker_.work(stop);
    });
  }
}

Host::~Host() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
  ticker_.suspend_all();
}

void Host::resume(store::MatchStores matches) {
  for (const auto& match : matches) lobby_.expect(match->match_id());
  to_recover_.push(std::move(matches));
}

StorageHealth Host::storage_health() const {
  using enum Recovered::How;
  const auto count = [this](Recovered::How how) -> std::uint64_t {
    return recoveries_.at(static_cast<std::size_t>(how));
  };
  return {journal_workers_ ? journal_workers_->health(Clock::now()) : store::JournalHealth{},
          count(exactly),
          count(reapplied),
          count(with_losses),
          count(set_aside),
          ticker_.failed_matches()};
}

Result<> Host::set_up(const SetupRequest& setup_request) {
  const auto& [room, opened] = setup_request;
  const match::MatchConfig& config = room->config();
  const game::GameType& type = *catalog_.games().find(config.game).value();
  const Result<MapAndRules> content = content_of(catalog_, type, config);
  if (!content) return fail(content.error());
  const LoadedMap& map = content->map;

  const store::Origin origin{
      config.id,   config.opened_unix_s, config.map,        map.packed->digest, content->rules,
      config.seed, config.enemies,       config.difficulty, config.is_private,  config.game};
  Result<std::unique_ptr<game::Game>> game = map.level->create_game(origin.settings());
  if (!game) return fail(game.error());
  std::shared_ptr<store::Journal> journal;
  if (journal_workers_) {
    journal = std::make_shared<store::Journal>(
        *journal_workers_, options_.storage->add_match(config.id, config.opener), type,
        Clock::now());
  }
  auto match = std::make_unique<match::Match>(
      room, std::move(*game), make_services(origin, map.packed, journal, std::nullopt));
  match->open();
  if (journal) journal->begin(origin, map.packed, room->roster_state());
  log::info(log::MatchId{config.id}, "opened: map {:?}, rules {:?}, seed {}", config.map,
            config.rules, config.seed);
  // As with a command, the match is made durable before it is acknowledged.
  const auto tell = [told = opened, summary = room->summary()](bool) { told(summary); };
  journal ? journal->when_durable(match::kOperatorSyncTimeout, tell) : tell(false);
  ticker_.add(std::move(match));
  return {};
}

void Host::run_recoveries(const std::stop_token& stop) {
  const Recovery first(catalog_, pool_, *journal_workers_,
                       std::bind_front(&Host::make_services, this), Clock::now);
  std::vector<Recovery> recoveries(std::min(options_.threads, kMaxRecoveryThreads), first);
  while (const std::optional<store::MatchStores> matches = to_recover_.pop(stop)) {
    store::MatchStores waiting = recover(recoveries, *matches, /*is_first_try=*/true, stop);
    while (!waiting.empty()) {
      platform::sleep_unless_stopped(store::kJournalRetryPeriod, stop);
      waiting = recover(recoveries, waiting, /*is_first_try=*/false, stop);
    }
  }
}

store::MatchStores Host::recover(std::span<Recovery> recoveries, const store::MatchStores& matches,
                                 bool is_first_try, const std::stop_token& stop) {
  if (stop.stop_requested()) return {};
  const auto unready = guarded([&] { return options_.storage->prepare_recovery(); });
  store::MatchStores ready;
  store::MatchStores waiting;
  for (const auto& match : matches) {
    const std::optional<Error> why = reason_to_wait(unready, match->match_id());
    if (why && is_first_try) {
      log::error(log::MatchId{match->match_id()}, "cannot resume yet: {}", why->message());
    }
    (why ? waiting : ready).push_back(match);
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&](Recovery& recovery) {
    for (std::size_t i = next++; i < ready.size() && !stop.stop_requested(); i = next++) {
      Recovered recovered = recovery.recover(ready[i], stop);
      ++recoveries_.at(static_cast<std::size_t>(recovered.how));
      if (recovered.match) ticker_.add(std::move(recovered.match));
      lobby_.adopt(ready[i]->match_id(), std::move(recovered.room));
    }
  };
  std::vector<std::jthread> threads;
  for (Recovery& recovery : recoveries.first(std::min(recoveries.size(), ready.size()))) {
    threads.emplace_back(work, std::ref(recovery));
  }
  threads.clear();
  return waiting;
}

match::Services Host::make_services(const store::Origin& origin,
                                    const std::shared_ptr<const store::PackedMap>& map,
                                    std::shared_ptr<store::Journal> journal,
                                    std::optional<Tick> recovered_from) {
  const match::MakeObserver& make_observer = options_.make_observer;
  const auto post_query = [this, id = origin.match_id](platform::Job job) {
    queries_.push([id, query = std::move(job)] {
      const Result<> done = guarded(query);
      if (!done) log::error(log::MatchId{id}, "a query failed: {}", done.error().message());
    });
  };
  const std::int64_t epoch = journal ? journal->store().epoch() : 0;
  return {post_query, options_.finished,
          match::MatchPersistence(
              std::move(journal),
              make_observer ? make_observer(origin, map, recovered_from, epoch) : nullptr)};
}

}  // namespace redoubt::host
