// Makes `redoubt serve` one of a cluster, with the threads that keep its lease. It must outlive the
// Host, whose last checkpoints need that lease.
#pragma once

#include <memory>
#include <thread>

#include "server/cluster/membership.hpp"
#include "server/config/settings.hpp"
#include "server/net/server.hpp"

namespace redoubt::serve {

class ClusterMember {
 public:
  // Opens the link listener, and takes a lease.
  [[nodiscard]] static Result<std::unique_ptr<ClusterMember>> join(
      const config::Settings& settings, sql::Postgres& database, net::Server& server,
      store::PostgresStorage::Flush flush);

  ClusterMember(sql::Postgres& database, net::LinkAddress link, std::size_t max_matches,
                store::PostgresStorage::Flush flush);
  // Releases every match.
  ~ClusterMember();

  [[nodiscard]] sql::Postgres& database() { return database_; }
  [[nodiscard]] store::PostgresStorage& storage() { return storage_; }
  [[nodiscard]] cluster::Membership& membership() { return membership_; }

 private:
  void keep_lease(const std::stop_token& stop);
  void reconcile(const std::stop_token& stop);

  sql::Postgres& database_;
  store::PostgresStorage storage_;
  cluster::Membership membership_;
  std::jthread heartbeats_;
  std::jthread upkeep_;
};

}  // namespace redoubt::serve
