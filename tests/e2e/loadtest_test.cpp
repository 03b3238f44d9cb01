// `redoubt-loadtest` against real servers.
#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/e2e/harness.hpp"
#include "tests/support/real_data.hpp"

namespace redoubt::e2e {
namespace {

struct LoadTest : testing::Test {
  [[nodiscard]] Program start(Words flags) const {
    flags.insert(flags.end(), {"--json", folder.path("report.json")});
    return {"redoubt-loadtest", flags};
  }

  [[nodiscard]] nlohmann::json report() const {
    return nlohmann::json::parse(folder.read("report.json"));
  }

  // On a busy machine it may rightly say that it lagged, which no test should hang on.
  void expect_status(const Program& program, int status) const {
    const std::optional<int> actual = program.status();
    EXPECT_EQ(actual, report().at("generator_lag_ms").at("p99") > 100 ? 3 : status)
        << program.log();
  }

  nlohmann::json play_cleanly(const Words& flags) const {
    expect_status(start(flags), 0);
    nlohmann::json json = report();
    for (const char* key : {"errors", "disconnects", "desyncs"}) EXPECT_EQ(json.at(key), 0) << json;
    EXPECT_GE(json.at("builds_accepted").get<int>() * 5, json.at("commands").get<int>()) << json;
    EXPECT_GT(json.at("snapshots"), 0);
    return json;
  }

  ScratchFolder folder;
};

TEST_F(LoadTest, StartsAServerOfItsOwnAndPlaysWithNoError) {
  const nlohmann::json json =
      play_cleanly({"--matches", "2", "--players", "3", "--spectators", "1", "--enemies", "200",
                    "--duration", "2s", "--threshold", "command_latency_ms.p99>0"});
  EXPECT_EQ(json.at("clients"), 8);
  EXPECT_EQ(json.at("commands"), 12);
  EXPECT_GT(json.at("enemy_updates"), json.at("snapshots"));
  EXPECT_GT(json.at("bytes_received"), 0);
  for (const char* key : {"p50", "p99", "max"}) EXPECT_GT(json.at("snapshot_gap_ms").at(key), 0);
}

TEST_F(LoadTest, GoesOnInANewMatchWhenOneEnds) {
  const TestServer server({"--max-matches", "1", "--rules", folder.write("brief.toml", R"(
    version = 1
    duration_s = 1
    base_health = 100
    starting_credits = 100
    enemy = [{name = "soldier", gait = "foot", health = 1, speed_mps = 3}]
    structure = [{name = "wall", cost = 1, health = 1}]
    wave = [{start_s = 0, enemies = {soldier = 5}}]
  )")});
  const nlohmann::json json =
      play_cleanly({"--url", server.url(), "--players", "2", "--duration", "3s"});
  EXPECT_GE(json.at("matches"), 2);
  EXPECT_EQ(json.at("clients"), 2);
}

TEST_F(LoadTest, StartsAMatchThatOnlySpectatorsWatch) {
  const TestServer server;
  EXPECT_EQ(play_cleanly({"--url", server.url(), "--players", "0", "--spectators", "2",
                          "--duration", "300ms"})
                .at("clients"),
            2);
  EXPECT_PRED2(contains, request(server.play_port, "GET /api/matches").body,
               R"("state":"running")");
}

TEST_F(LoadTest, PlaysOnACityGridAndOnAMeshOfSeveralFloors) {
  const std::filesystem::path data = real_data_folder();
  if (!std::filesystem::exists(data)) GTEST_SKIP() << "no test data at " << data;
  for (const char* map : {"grids/Paris_1_512.map", "meshes/nav_test.obj"}) {
    SCOPED_TRACE(map);
    play_cleanly({"--map", (data / map).string(), "--duration", "2s"});
  }
}

TEST_F(LoadTest, AFailedThresholdExitsWith1AndStillWritesTheReport) {
  const Program program = start({"--duration", "200ms", "--threshold", "clients>99"});
  expect_status(program, 1);
  EXPECT_PRED2(contains, program.log(), "threshold clients>99 failed: it was 4");
}

TEST_F(LoadTest, AServerThatDiesIsCountedAndEndsTheRun) {
  const TestServer server;
  const Program program = start({"--url", server.url(), "--players", "2", "--duration", "1h"});
  ASSERT_TRUE(
      eventually([&] { return server.metric(R"(redoubt_entities{kind="structure"})") > 0; }));
  server.process().signal(SIGKILL);
  expect_status(program, 1);
  EXPECT_EQ(report().at("disconnects"), 2);
}

TEST_F(LoadTest, AnAddressThatDoesNotServeMatchesIsAClearError) {
  const TestServer server;
  const auto expect_complaint = [&](const Words& flags, const std::string& complaint) {
    const Program program = start(flags);
    EXPECT_EQ(program.status(), 1);
    EXPECT_PRED2(contains, program.log(), complaint);
  };
  expect_complaint({"--url", server.url(), "--enemies", "5"}, "--allow-load-test");
  expect_complaint({"--url", "http://127.0.0.1:" + std::to_string(server.ops_port)}, "HTTP 404");
  server.process().signal(SIGTERM);
  ASSERT_EQ(server.status(), 0);
  expect_complaint({"--url", server.url()}, server.url() + ": cannot reach the server");
}

TEST_F(LoadTest, AMisspeltThresholdIsAWrongCall) {
  const Program program = start({"--threshold", "command_latency.p99<100"});
  EXPECT_EQ(program.status(), 2);
  EXPECT_PRED2(contains, program.log(), "command_latency_ms.p99");
}

}  // namespace
}  // namespace redoubt::e2e
