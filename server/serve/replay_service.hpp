// Replay recording and routes for `redoubt serve`.
#pragma once

#include <memory>

#include "server/config/settings.hpp"
#include "server/net/server.hpp"
#include "server/replay/archive.hpp"
#include "server/replay/routes.hpp"
#include "server/sql/postgres.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::serve {

// The cluster's store if there is a `database`, or else the data folder's. Null if there is
// neither.
[[nodiscard]] std::unique_ptr<replay::ReplayStore> open_replay_store(
    const config::Settings& settings, sql::Postgres* database);

// The server must outlive it, and it must outlive the matches.
class ReplayService {
 public:
  // `database` is the cluster's, and must outlive it. It is null for a single server.
  ReplayService(const config::Settings& settings, net::Server& server, sql::Postgres* database,
                replay::Archive::KeptLongest kept_longest);

  // Null if nothing is stored.
  [[nodiscard]] replay::ReplayStore* store() const { return store_.get(); }
  // Its observers are null if nothing is recorded.
  [[nodiscard]] match::MakeObserver make_observer() const;
  // These two are thread-safe, and wait for two seconds at most.
  // Stores the replays of the matches that have stopped here. Call it before releasing them.
  void flush();
  // Stores one replay up to its last tick. Call it before storing a checkpoint, since recovery
  // records no tick before that again.
  void flush_match(const std::string& id);
  void add_readings(telemetry::Readings& readings) const;

 private:
  std::unique_ptr<replay::ReplayStore> store_;  // null if nothing is stored
  std::unique_ptr<replay::Archive> archive_;    // null if nothing is recorded
  replay::ReplayRoutes routes_;
};

}  // namespace redoubt::serve
