// A server's records in SQLite or PostgreSQL, with a clock that the test turns.
#pragma once

#include "server/admin/cluster_store.hpp"
#include "server/admin/database_file.hpp"
#include "server/daily/routes.hpp"
#include "server/replay/folder_store.hpp"
#include "shared/core/file.hpp"
#include "tests/admin/test_records.hpp"
#include "tests/admin/test_service.hpp"
#include "tests/support/postgres.hpp"

namespace redoubt::daily {

using admin::Day;
using admin::kDayS;
using admin::SortedJson;
using admin::StoreKind;

inline constexpr Day kMonday = 20'514;  // 2026-03-02
inline constexpr const char* kAlwaysWon = "tests/e2e/browser/fixtures/skirmish.toml";

inline admin::StoredChallenge yard_challenge(Day day, std::uint64_t seed = UINT64_MAX) {
  return {day, seed, read_file("tests/e2e/browser/fixtures/yard.toml", kMebibyte).value(),
          defense::texts_of(kAlwaysWon)};
}

struct DailyFixture : testing::TestWithParam<StoreKind> {
  DailyFixture() { server.now = (kMonday * kDayS) + 3600; }

  // Each call is a restart.
  void start(int max_attempts = 3, const std::string& rules = kAlwaysWon) {
    routes.reset();
    const Now now = [this] { return server.now.load(); };
    admin::Database& database = server.service->database();
    challenges.emplace(server.catalog, database, ChallengeOptions{max_attempts, rules, now});
    routes.emplace(*challenges, database, &replays, now);
  }

  net::Response get(const std::string& path, const std::string& query = "",
                    const std::string& method = "GET") {
    const auto answer = std::make_shared<std::promise<net::Response>>();
    EXPECT_TRUE((*routes)({.method = method, .path = path, .query = query},
                          [answer](const net::Response& given) { answer->set_value(given); }));
    return network.await(answer->get_future());
  }

  void store_challenge(const admin::StoredChallenge& challenge) const {
    admin::expect_success(store->commit(admin::Change{admin::add_challenge(challenge)}));
  }

  [[nodiscard]] std::unique_ptr<sql::Database> connect() const {
    if (cluster) return std::make_unique<admin::ClusterStore>(*cluster);
    return admin::open_database(server.folder.path("data")).value();
  }

  std::unique_ptr<TestPostgres> postgres =
      GetParam() == StoreKind::cluster ? std::make_unique<TestPostgres>() : nullptr;
  std::unique_ptr<sql::Postgres> cluster = postgres ? postgres->open() : nullptr;
  admin::TestNetwork network;
  admin::TestService server{network, cluster.get()};
  std::unique_ptr<sql::Database> store = connect();
  ScratchFolder replay_folder;
  replay::FolderStore replays{replay_folder.path()};
  std::optional<ChallengeService> challenges;
  std::optional<DailyRoutes> routes;
};

}  // namespace redoubt::daily
