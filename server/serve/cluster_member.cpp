#include "server/serve/cluster_member.hpp"

#include <tuple>
#include <utility>

#include "server/host/crash_marks.hpp"
#include "shared/core/secret.hpp"
#include "shared/platform/interfaces.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"
#include "shared/platform/sleep.hpp"

namespace redoubt::serve {
namespace {

constexpr std::size_t kServerIdLetters = 12;
constexpr std::chrono::milliseconds kHandoverPeriod{25};
constexpr std::chrono::seconds kReconcilePeriod{1};
constexpr std::chrono::minutes kSweepPeriod{10};

Result<std::string> link_host(const config::Settings& settings, const net::Endpoint& bound) {
  if (!settings.cluster_host.empty()) return settings.cluster_host;
  if (!bound.is_wildcard()) return bound.host;
  const std::vector<std::string> addresses = platform::lan_addresses();
  if (!addresses.empty()) return addresses.front();
  return fail("", "this machine has no IPv4 address at which other servers could reach it",
              "give one with --cluster-host");
}

}  // namespace

Result<std::unique_ptr<ClusterMember>> ClusterMember::join(const config::Settings& settings,
                                                           sql::Postgres& database,
                                                           net::Server& server,
                                                           store::PostgresStorage::Flush flush) {
  const bool is_given = !settings.cluster_listen.host.empty();
  const Result<net::Endpoint> bound =
      server.listen(net::Listener::link,
                    is_given ? settings.cluster_listen : net::Endpoint{settings.listen.host});
  if (!bound) return fail("--cluster-listen", bound.error().cause, bound.error().remedy);
  const Result<std::string> host = link_host(settings, *bound);
  if (!host) return fail(host.error());

  auto member = std::make_unique<ClusterMember>(
      database, net::LinkAddress{*host, bound->port, server.link_secret()}, settings.max_matches,
      std::move(flush));
  if (const Result<> first = member->membership_.heartbeat(); !first) return fail(first.error());
  log::info("joined the cluster of {} as server {}, linked at {}", database.place(),
            member->membership_.id(), net::Endpoint{*host, bound->port}.text());
  host::linger_at_crash(3 * cluster::kHeartbeatPeriod);
  member->heartbeats_ = std::jthread(std::bind_front(&ClusterMember::keep_lease, member.get()));
  member->upkeep_ = std::jthread(std::bind_front(&ClusterMember::reconcile, member.get()));
  return member;
}

ClusterMember::ClusterMember(sql::Postgres& database, net::LinkAddress link,
                             std::size_t max_matches, store::PostgresStorage::Flush flush)
    : database_(database),
      storage_(database, make_token().substr(0, kServerIdLetters), std::move(flush)),
      membership_(database, storage_, std::move(link), max_matches, Clock::now) {}

ClusterMember::~ClusterMember() {
  upkeep_ = {};
  if (membership_.is_in_touch()) std::ignore = storage_.release_unheld();
  heartbeats_ = {};
  if (const Result<> left = membership_.leave(); !left) {
    log::warn("{}; the other servers take over when the lease lapses", left.error().message());
  }
}

void ClusterMember::keep_lease(const std::stop_token& stop) {
  platform::name_thread("lease");
  bool is_failing = false;
  for (Clock::time_point next = Clock::now();
       platform::sleep_unless_stopped(next - Clock::now(), stop);) {
    next = Clock::now() + cluster::kHeartbeatPeriod;
    const Result<> renewed = membership_.heartbeat();
    if (std::exchange(is_failing, !renewed) == !renewed) continue;
    renewed ? log::info("the lease is being renewed again")
            : log::error("cannot renew the lease: {}", renewed.error().message());
  }
}

// What fails here is tried again, and the lease's thread reports a database that is away.
void ClusterMember::reconcile(const std::stop_token& stop) {
  platform::name_thread("ownership");
  Clock::time_point next_check = Clock::now();
  Clock::time_point next_sweep = Clock::now();
  while (platform::sleep_unless_stopped(kHandoverPeriod, stop)) {
    if (!membership_.is_in_touch()) continue;
    const Clock::time_point now = Clock::now();
    if (now >= next_check || storage_.is_handing_over()) std::ignore = storage_.release_unheld();
    if (now < next_check) continue;
    next_check = now + kReconcilePeriod;
    std::ignore = storage_.find_lost();
    if (now < next_sweep) continue;
    next_sweep = now + kSweepPeriod;
    if (const Result<> swept = storage_.sweep(); !swept) log::warn("{}", swept.error().message());
  }
}

}  // namespace redoubt::serve
