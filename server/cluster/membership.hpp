// A server's place in a cluster: it keeps its lease, and takes its share of the matches that have
// no owner. PostgreSQL does all the agreeing.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "server/cluster/server_list.hpp"
#include "server/store/postgres_storage.hpp"

namespace redoubt::cluster {

inline constexpr std::chrono::milliseconds kHeartbeatPeriod{250};
inline constexpr std::chrono::milliseconds kLease{2500};
// A server stops this long before others may take its matches, so that a tick can end.
inline constexpr std::chrono::milliseconds kLeaseMargin{100};
// A server whose last renewal is older than this takes no new clients.
inline constexpr std::chrono::seconds kStaleRenewal{1};
// When the database comes back, every lease has lapsed. The first server to return leaves the
// others this long to renew theirs.
inline constexpr std::chrono::milliseconds kRenewalGrace{2500};
// A match that has had no owner for this long goes to any server with room.
inline constexpr std::chrono::seconds kFairSharePatience{1};

// Any thread may call it, but for heartbeat(), which is for one.
class Membership {
 public:
  using Now = std::function<Clock::time_point()>;
  using Resume = std::function<void(store::MatchStores matches)>;

  Membership(const sql::Postgres& database, store::PostgresStorage& storage, net::LinkAddress link,
             std::size_t max_matches, Now now);

  // Renews the lease, reads the other servers, and claims this one's share.
  [[nodiscard]] Result<> heartbeat();
  // Matches of these games are claimed, and go to `resume`.
  void claim_into(std::vector<std::string> games, Resume resume);
  void stop_claiming() { claim_into({}, {}); }
  // Others place no more matches here.
  void set_draining() { is_draining_ = true; }
  // Gives up the lease and every match at once. No match may be running.
  [[nodiscard]] Result<> leave();

  [[nodiscard]] const std::string& id() const { return storage_.server_id(); }
  [[nodiscard]] std::shared_ptr<const ServerList> list() const;
  [[nodiscard]] bool is_in_touch() const { return list()->as_of + kStaleRenewal > now_(); }

 private:
  [[nodiscard]] Result<ServerList> renew();
  [[nodiscard]] Result<> claim(const ServerList& seen);

  sql::Postgres database_;
  store::PostgresStorage& storage_;
  const Server self_;
  const Now now_;
  std::atomic<bool> is_draining_ = false;
  std::optional<Clock::time_point> in_touch_since_;
  std::optional<Clock::time_point> unowned_since_;
  bool is_database_slow_ = false;

  std::mutex resume_mutex_;
  std::vector<std::string> games_;
  Resume resume_;
  mutable std::mutex list_mutex_;
  std::shared_ptr<const ServerList> list_ = std::make_shared<ServerList>();
};

}  // namespace redoubt::cluster
