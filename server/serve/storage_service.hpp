// Where `redoubt serve` keeps its matches: in a cluster, in its data folder, or nowhere. It must
// outlive the Host.
#pragma once

#include <memory>
#include <thread>

#include "server/serve/cluster_member.hpp"

namespace redoubt::serve {

// Null for a single server.
[[nodiscard]] Result<std::unique_ptr<sql::Postgres>> open_database(
    const config::Settings& settings);

struct StorageService {
  // `database` is null for a single server.
  [[nodiscard]] static Result<StorageService> open(const config::Settings& settings,
                                                   sql::Postgres* database, net::Server& server,
                                                   store::PostgresStorage::Flush flush);

  // Null if nothing is stored.
  [[nodiscard]] store::Storage* storage() const {
    return cluster ? &cluster->storage() : folder.get();
  }

  std::unique_ptr<ClusterMember> cluster;
  std::unique_ptr<store::Storage> folder;
  std::jthread crash_watch;
};

}  // namespace redoubt::serve
