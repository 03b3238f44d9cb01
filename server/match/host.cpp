#include "server/match/host.hpp"

#include <spdlog/spdlog.h>

#include <map>
#include <ranges>
#include <utility>

namespace redoubt::match {
namespace {

// So that no small match waits for a vast one to be run again.
std::vector<store::MatchFolder> smallest_first(const std::vector<store::MatchFolder>& folders) {
  std::multimap<std::uintmax_t, store::MatchFolder> by_size;
  for (const store::MatchFolder& folder : folders) by_size.emplace(folder.bytes(), folder);
  const auto sorted = std::views::values(by_size);
  return {sorted.begin(), sorted.end()};
}

}  // namespace

Host::Host(Catalog& catalog, engine::Pool& pool, HostOptions options)
    : catalog_(catalog),
      pool_(pool),
      options_(std::move(options)),
      lobby_(catalog, options_.lobby,
             [this](std::shared_ptr<Room> room, Lobby::Opened opened) {
               commissions_.put({std::move(room), std::move(opened)});
             }),
      ticker_(pool, options_.schedule, options_.observer, Clock::now) {
  threads_.emplace_back([this](const std::stop_token& stop) {
    while (const auto commission = commissions_.take(stop)) set_up(*commission);
  });
  threads_.emplace_back([this](const std::stop_token& stop) {
    while (const auto survey = surveys_.take(stop)) (*survey)();
  });
  for (int i = 0; i <= options_.threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { ticker_.work(stop); });
  }
  if (options_.data_dir.empty()) return;
  const std::vector<store::MatchFolder> folders = store::MatchFolder::all_in(options_.data_dir);
  for (const store::MatchFolder& folder : folders) lobby_.expect(folder.match_id());
  threads_.emplace_back([this, folders](const std::stop_token& stop) { recover(folders, stop); });
}

Host::~Host() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
  ticker_.suspend_all();
}

StorageHealth Host::storage_health() const {
  using enum Recovered::How;
  const auto count = [this](Recovered::How how) -> std::uint64_t {
    return recoveries_.at(static_cast<std::size_t>(how));
  };
  return {scribes_.failing_matches, scribes_.write_errors,  scribes_.syncer.lag(),
          count(exactly),           count(from_checkpoint), count(set_aside)};
}

void Host::set_up(const Commission& commission) {
  const auto& [room, opened] = commission;
  const Plan& plan = room->plan();
  SerialFork fork;  // in the pool, a tick could steal a tile of the bake and be held up by it
  const Result<Ground>& ground = catalog_.ground(plan.map, fork);
  if (!ground) {
    const std::string why = ground.error().message();
    spdlog::error("{}", why);
    room->close(why);
    opened(tl::make_unexpected(Denial{Denial::Reason::bad_map, why}));
    return;
  }

  const store::Origin origin{plan.id,
                             plan.opened_unix_s,
                             plan.map,
                             ground->packed->digest,
                             catalog_.rules_texts(plan.rules),
                             plan.seed,
                             plan.enemies,
                             plan.difficulty,
                             plan.is_private};
  std::shared_ptr<Journal> journal;
  if (!options_.data_dir.empty()) {
    journal = std::make_shared<Journal>(scribes_, store::MatchFolder(options_.data_dir, plan.id),
                                        origin, ground->packed);
    journal->begin();
  }
  auto match = std::make_unique<Match>(
      room, store::setup_of(origin, ground->level, catalog_.rules(plan.rules)),
      make_services(origin, ground->packed, journal, std::nullopt));
  match->open();
  spdlog::info("match {} opened: map {:?}, rules {:?}, seed {}", plan.id, plan.map, plan.rules,
               plan.seed);
  // Like a command, a match is on record before anyone is told of it.
  const auto tell = [told = opened, summary = room->summary()](bool) { told(summary); };
  journal ? journal->append({}, tell) : tell(false);
  ticker_.add(std::move(match));
}

void Host::recover(const std::vector<store::MatchFolder>& folders, const std::stop_token& stop) {
  Recovery recovery(catalog_, pool_, scribes_, std::bind_front(&Host::make_services, this));
  for (const store::MatchFolder& folder : smallest_first(folders)) {
    if (stop.stop_requested()) return;
    Recovered recovered = recovery.recover(folder, stop);
    ++recoveries_.at(static_cast<std::size_t>(recovered.how));
    if (recovered.match) ticker_.add(std::move(recovered.match));
    lobby_.adopt(folder.match_id(), std::move(recovered.room));
  }
}

Services Host::make_services(const store::Origin& origin,
                             const std::shared_ptr<const store::PackedMap>& map,
                             std::shared_ptr<Journal> journal, std::optional<Tick> recovered_from) {
  const MakeWitness& make_witness = options_.make_witness;
  return {[this](Errand errand) { surveys_.put(std::move(errand)); }, options_.finished,
          Chronicle(std::move(journal),
                    make_witness ? make_witness(origin, map, recovered_from) : nullptr)};
}

}  // namespace redoubt::match
