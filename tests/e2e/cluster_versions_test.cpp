// A cluster's database of each released schema is migrated, and opens whole.
#include <gmock/gmock.h>

#include <fstream>

#include "shared/core/file.hpp"
#include "tests/e2e/cluster_fixture.hpp"
#include "tests/support/program.hpp"

namespace redoubt::e2e {
namespace {

using testing::HasSubstr;

constexpr const char* kFixtureKey = "Ada's key";

std::string administer(const ScratchFolder& data, const TestServer& server, Words words) {
  words.insert(words.begin(), {"admin", "--data-dir", data.path(), "--url",
                               "http://127.0.0.1:" + std::to_string(server.ops_port)});
  return app::run("redoubt", words).output;
}

TEST(ClusterVersions, DISABLED_WriteAFixture) {
  const TestCluster cluster(1, {"--map", "tests/e2e/browser/fixtures/yard.toml", "--rules",
                                "tests/match/fixtures/tanks.toml"});
  const TestServer& server = cluster.servers[0];
  TestClient bob(server.play_port);
  const std::string ended = server.open_match();
  ASSERT_TRUE(bob.join(ended, "Bob"));
  bob.command(client::start_message(1));
  administer(cluster.data, server, {"end", ended});
  administer(cluster.data, server, {"ban", "--network", "192.0.2.7"});

  TestClient ada(server.play_port);
  ASSERT_TRUE(ada.join(server.open_match(), "Ada", false, {.client_key = kFixtureKey}));
  ASSERT_TRUE(eventually([&] { return ada.world.status().tick > 11 * kTicksPerSecond; }));
  ada.command(client::start_message(1));
  ASSERT_TRUE(ada.command(client::build_message(2, 0, {3, 1})).durable);
  server.process().signal(Signal::kill);
  ASSERT_TRUE(cluster.database->run_script(
      R"(INSERT INTO daily_challenges VALUES (100000, '7', '{}');
         INSERT INTO daily_entries VALUES (100000, '', 'abc', '["Eve"]', 1, 10, 85, 9000, 20085, 0, 0))",
      sql::kStatementTimeout));
  ASSERT_TRUE(cluster.database->run_script(
      "UPDATE matches SET owner = NULL; TRUNCATE servers, admin_token", sql::kStatementTimeout));

  const auto dump = platform::ChildProcess::start(
      {"/usr/bin/env", {"pg_dump", "--inserts", "--no-owner", cluster.postgres.url()}});
  std::ofstream file("tests/e2e/fixtures/cluster_new.sql");
  while (const std::optional<std::string> line = dump.value()->read_line(kPatience)) {
    if (!line->empty() && !line->starts_with("--") && !line->starts_with('\\'))
      file << *line << '\n';
  }
}

struct ClusterVersion : testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Each, ClusterVersion, testing::Values(3, 5));

TEST_P(ClusterVersion, HasItsMatchResultBanAndReplay) {
  const TestPostgres postgres;
  const std::string dump =
      read_file("tests/e2e/fixtures/cluster_v" + std::to_string(GetParam()) + ".sql", kMebibyte)
          .value();
  ASSERT_TRUE(sql::Postgres::connect(postgres.url()).value()->run_script(dump, kPatience));
  const sql::Rows ids =
      postgres.open()->run({"SELECT matches.id, match_id FROM matches, results"}).value();
  const ScratchFolder data;
  const TestServer server(
      {"--database-url", postgres.url(), "--data-dir", data.path(), "--replay-max-days", "36500"});
  ASSERT_TRUE(eventually([&] { return server.metric("redoubt_matches") == 1; }));

  TestClient ada(server.play_port);
  ASSERT_TRUE(ada.join(ids.at(0).text(0), "Ada", false, {.client_key = kFixtureKey}));
  EXPECT_EQ(ada.world.welcome()->last_sequence(), 2);
  EXPECT_EQ(server.metric(R"(redoubt_entities{kind="structure"})"), 1);
  EXPECT_THAT(administer(data, server, {"results", "--json"}), HasSubstr("Bob"));
  EXPECT_THAT(administer(data, server, {"bans"}), HasSubstr("192.0.2.7"));
  EXPECT_THAT(administer(data, server, {"audit"}), HasSubstr("Ended match"));
  EXPECT_EQ(request(server.play_port, "GET /api/replays/" + ids.at(0).text(1) + "/reels/0").status,
            200);
  if (GetParam() >= 5) {
    EXPECT_THAT(administer(data, server, {"unrank", "abc"}), HasSubstr("Eve"));
  }
}

}  // namespace
}  // namespace redoubt::e2e
