// The daily challenge on real servers that act as one.
#include <gmock/gmock.h>

#include <ctime>

#include "shared/core/file.hpp"
#include "tests/e2e/cluster_fixture.hpp"

namespace redoubt::e2e {
namespace {

TEST(ClusterDaily, AMatchThatFailsOverIsRankedAndItsRematchIsTheChallengeAgain) {
  constexpr std::int64_t kDayS = 86'400;
  const std::int64_t now = std::time(nullptr);
  if (kDayS - (now % kDayS) < 300) GTEST_SKIP() << "the servers' day is about to end";
  const TestCluster cluster(2);
  const auto text_of = [](const std::string& name) {
    return read_file("tests/e2e/browser/fixtures/" + name + ".toml", kMebibyte).value();
  };
  ASSERT_TRUE(cluster.database->run({R"(
    INSERT INTO daily_challenges VALUES ($1, '7', json_build_object('version', 1, 'map', $2,
      'rules', json_build_array(json_build_object('name', 'skirmish', 'text', $3)))))",
                                     {now / kDayS, text_of("yard"), text_of("skirmish")}}));
  EXPECT_THAT(request(cluster.servers[0].play_port, "POST /api/matches",
                      R"({"map":"daily/today","seed":7})")
                  .body,
              testing::HasSubstr("unplayable"));

  const std::string match = cluster.servers[0].open_match(R"({"map":"daily/today"})");
  const TestServer& owner = cluster.servers.at(cluster.owner_of(match));
  const TestServer& other = cluster.servers.at(1 - cluster.owner_of(match));
  std::optional<TestClient> ada(std::in_place, other.play_port);
  ASSERT_TRUE(ada->join(match, "Ada"));
  ada->command(client::start_message(1));
  const std::string token = ada->token();
  owner.process().signal(Signal::kill);
  ASSERT_TRUE(ada->farewell());
  for (int tries = 0; tries < 20; ++tries) {
    if (ada.emplace(other.play_port).join(match, "Ada", false, {token})) break;
  }
  ASSERT_NE(ada->world.welcome(), nullptr) << other.log();
  ada->command(client::start_message(1));  // in case the first was not durable
  ASSERT_TRUE(eventually([&] { return ada->world.status().phase == wire::Phase::Won; }));
  ASSERT_TRUE(
      eventually([&] { return !cluster.database->run({"SELECT FROM daily_entries"})->empty(); }));
  EXPECT_THAT(request(other.play_port, "GET /api/daily/leaderboards").body,
              testing::AllOf(testing::HasSubstr(match), testing::HasSubstr(R"("replay":true)")));

  ada->command(client::rematch_message(2));
  ASSERT_TRUE(eventually([&] { return !ada->rematch_id.empty(); }));
  EXPECT_THAT(request(other.play_port, "GET /api/matches/" + ada->rematch_id).body,
              testing::HasSubstr(R"("map":"daily/)"));
}

}  // namespace
}  // namespace redoubt::e2e
