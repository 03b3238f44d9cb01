// One server of a cluster, with no threads, whose clock and heartbeats the test controls.
#pragma once

#include "server/cluster/membership.hpp"
#include "tests/host/stored_match.hpp"
#include "tests/support/postgres.hpp"

namespace redoubt::cluster {

struct TestMember {
  TestMember(const TestPostgres& postgres, const std::string& id, host::Catalog& catalog)
      : database(postgres.open()),
        storage(*database, id, [this] { return is_flushed; }),
        run(storage, catalog) {
    // Writes check the lease against the real clock, which this one stays ahead of.
    run.now = Clock::now() + std::chrono::hours(1);
    membership.claim_into({"defense"}, [this](store::MatchStores matches) {
      claimed.insert(claimed.end(), matches.begin(), matches.end());
    });
    beat();
  }

  // The database's clock is real, so its lease is stretched to last until lapse().
  void beat() {
    EXPECT_TRUE(membership.heartbeat());
    EXPECT_TRUE(
        database->run({"UPDATE servers SET lease_until = now() + interval '1 hour' WHERE id = $1",
                       {membership.id()}}));
  }

  void stay_in_touch_for(Clock::duration time) {
    for (const auto until = run.now + time; run.now < until; beat()) run.now += kHeartbeatPeriod;
  }

  // As the database sees it. The server is not told.
  void lapse() const {
    EXPECT_TRUE(
        database->run({"UPDATE servers SET lease_until = now() - interval '1 second' WHERE id = $1",
                       {membership.id()}}));
  }

  [[nodiscard]] std::int64_t count(sql::Sql select) const {
    return database->run({select}).value().at(0).integer(0);
  }

  std::unique_ptr<sql::Postgres> database;
  bool is_flushed = true;
  store::PostgresStorage storage;
  store::MatchStores claimed;
  host::ServerRun run;
  Membership membership{
      *database, storage, {"127.0.0.1", 1, "secret"}, 100, [this] { return run.now; }};
};

}  // namespace redoubt::cluster
