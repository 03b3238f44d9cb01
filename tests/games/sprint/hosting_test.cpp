// What the engine does for a game that it knows only through its interface.
#include <gmock/gmock.h>

#include <array>
#include <filesystem>

#include "tests/e2e/harness.hpp"
#include "tests/support/program.hpp"

namespace redoubt::e2e {
namespace {

using app::Json;
using testing::HasSubstr;
using wire::Refusal;

struct SprintTest : testing::Test {
  SprintTest() { start(); }

  void start(const std::string& program = "redoubt-sprint") {
    server.emplace(Words{"--data-dir", data.path(), "--drain-seconds", "0"}, program);
  }

  void stop(Signal signal) {
    server->process().signal(signal);
    std::ignore = server->status();
    server.reset();
  }

  // As the client that joined first, once the match has been recovered.
  void rejoin(std::optional<TestClient>& client, const std::string& id) {
    const client::Credentials seat{.token = client->token()};
    const std::uint32_t sequence = client->sequence;
    ASSERT_TRUE(eventually([&] { return contains(server->log(), "resumed at tick"); }));
    ASSERT_TRUE(eventually([&] { return contains(get("/api/matches").dump(), id); }));
    ASSERT_TRUE(client.emplace(server->play_port).join(id, "", false, seat));
    EXPECT_EQ(client->world.welcome()->last_sequence(), sequence);
    client->sequence = sequence;
  }

  [[nodiscard]] Json get(const std::string& path) const {
    return Json::parse(request(server->play_port, "GET " + path).body);
  }

  static TestClient::Answer set_speed(TestClient& client, std::uint8_t speed_mps) {
    return client.command(client::game_command_message(client.next(), std::array{speed_mps}));
  }

  static float distance_m(const TestClient& client) {
    const auto balls = client.world.bodies();
    return balls.empty() ? -1 : balls.front().position.x;
  }

  ScratchFolder data;
  std::optional<TestServer> server;
};

TEST_F(SprintTest, IsHostedStreamedKilledRecoveredAndVerified) {
  const std::string id = server->open_match(R"({"game":"sprint"})");
  std::optional<TestClient> ada(std::in_place, server->play_port);
  ASSERT_TRUE(ada->join(id, "Ada"));
  EXPECT_EQ(ada->world.game(), "sprint");
  EXPECT_EQ(set_speed(*ada, 1).refusal, Refusal::NotNow);
  EXPECT_EQ(ada->command(client::start_message(ada->next())).refusal, Refusal::Accepted);
  EXPECT_EQ(set_speed(*ada, 200).refusal, Refusal::NotAllowed);
  EXPECT_EQ(set_speed(*ada, 1).refusal, Refusal::Accepted);
  ASSERT_TRUE(eventually([&] { return distance_m(*ada) > 1.1F; }));
  EXPECT_GE(ada->world.snapshot_data()[0], 1);
  TestClient::Answer halted;
  ASSERT_TRUE(eventually([&] { return (halted = set_speed(*ada, 0)).durable; }));
  ASSERT_TRUE(eventually([&] { return ada->world.status().tick > halted.tick + 12; }));
  const float before_m = distance_m(*ada);

  // A kill leaves only the journal, and an orderly stop a checkpoint.
  for (const Signal signal : {Signal::kill, Signal::terminate}) {
    stop(signal);
    start();
    ASSERT_NO_FATAL_FAILURE(rejoin(ada, id));
    EXPECT_EQ(server->metric(R"(redoubt_recoveries_total{outcome="exact"})"), 1);
    ASSERT_TRUE(eventually([&] { return distance_m(*ada) >= 0; }));
    EXPECT_NEAR(distance_m(*ada), before_m, 0.05);
  }

  EXPECT_EQ(set_speed(*ada, 40).refusal, Refusal::Accepted);
  ASSERT_TRUE(eventually([&] { return ada->world.status().phase == wire::Phase::Won; }));
  EXPECT_EQ(ada->world.counts().desyncs, 0);
  EXPECT_GT(server->metric(R"(redoubt_stage_duration_seconds_count{stage="roll"})"), 0);
  Json results;
  ASSERT_TRUE(eventually([&] {
    results = app::json_of(
        app::run("redoubt", {"admin", "results", "--json", "--data-dir", data.path(), "--url",
                             "http://127.0.0.1:" + std::to_string(server->ops_port)}));
    return !results["results"].empty();
  }));
  EXPECT_EQ(results["results"][0]["game"], "sprint");
  EXPECT_GE(results["results"][0]["players"][0]["stats"]["metres"], 20);
  stop(Signal::terminate);

  const std::string replay = data.path("replays/" + id + ".rdr");
  const Json info = app::json_of(app::run("redoubt", {"replay", "info", "--json", replay}));
  EXPECT_EQ(info["game"], "sprint");
  EXPECT_EQ(info["result"], "won");
  const Json verified =
      app::json_of(app::run("redoubt-sprint", {"replay", "verify", "--json", replay}));
  EXPECT_EQ(verified["verified"], true);
  EXPECT_GE(verified["commands"], 6);
  EXPECT_THAT(app::run("redoubt", {"replay", "verify", replay}).log,
              HasSubstr("no game is named \"sprint\"; this server has defense"));
}

TEST_F(SprintTest, HasChatVotesAndPausesOfTheEngine) {
  const std::string id = server->open_match(R"({"game":"sprint"})");
  TestClient ada(server->play_port);
  ASSERT_TRUE(ada.join(id, "Ada"));
  ada.command(client::ready_message(ada.next(), true));
  ASSERT_TRUE(eventually([&] { return ada.world.status().phase == wire::Phase::Running; }));
  ada.command(client::chat_message(ada.next(), "{player} rolls"));
  ada.command(client::vote_message(ada.next(), wire::Motion::Pause));
  ASSERT_TRUE(eventually([&] { return ada.paused; }));
  EXPECT_EQ(ada.notices.front(), "{player} rolls");

  TestClient spectator(server->play_port);
  spectator.connection.send(client::hello_message(id, "", /*spectator=*/true));
  EXPECT_TRUE(eventually([&] { return distance_m(spectator) == 0; }));
}

TEST_F(SprintTest, IsKeptApartFromTowerDefense) {
  EXPECT_EQ(get("/api/catalog")["games"].back()["default_rules"], "standard");
  EXPECT_THAT(request(server->play_port, "POST /api/matches", R"({"game":"chess"})").body,
              HasSubstr("unknown_game"));
  EXPECT_EQ(get("/api/textures?map=meadow&side=1024&game=sprint")["texture"]["painted"], true);

  const auto quick_play = [&](TestClient& client, std::string_view game) {
    client.connection.send(client::hello_message("", "", false, 255, {}, game));
    EXPECT_TRUE(eventually([&] { return client.world.welcome() != nullptr || client.goodbye; }));
  };
  TestClient runner(server->play_port);
  TestClient defender(server->play_port);
  TestClient lost(server->play_port);
  quick_play(runner, "sprint");
  quick_play(defender, "");
  quick_play(lost, "chess");
  EXPECT_EQ(runner.world.game(), "sprint");
  EXPECT_EQ(defender.world.game(), "defense");
  EXPECT_EQ(lost.goodbye, wire::Farewell::UnknownGame);

  runner.connection.send(client::sell_message(1, 1));
  defender.connection.send(client::game_command_message(1, std::array<std::uint8_t, 1>{}));
  EXPECT_EQ(runner.farewell(), wire::Farewell::Malformed);
  EXPECT_EQ(defender.farewell(), wire::Farewell::Malformed);

  TestClient wordy(server->play_port);
  quick_play(wordy, "sprint");
  EXPECT_EQ(wordy.command(client::game_command_message(1, client::Bytes(256))).refusal,
            Refusal::NotNow);
  wordy.connection.send(client::game_command_message(2, client::Bytes(257)));
  EXPECT_EQ(wordy.farewell(), wire::Farewell::Malformed);
}

TEST_F(SprintTest, IsOfferedAnOperatorsMapThatTowerDefenseRefuses) {
  stop(Signal::terminate);
  data.write("maps/walled.toml", R"(version = 1
      generator = { size_m = [64, 48], relief_m = 0 }
      base.at = [10, 24]
      spawn = [{ at = [54, 24] }]
      block = [{ from = [30, 0], to = [34, 48] }])");
  start();
  EXPECT_THAT(server->log(), HasSubstr("\"walled\" cannot be played in defense"));
  EXPECT_THAT(server->log(), HasSubstr("no route leads from this spawn"));
  TestClient ada(server->play_port);
  EXPECT_TRUE(ada.join(server->open_match(R"({"game":"sprint","map":"walled"})"), "Ada"));
  EXPECT_THAT(request(server->play_port, "POST /api/matches", R"({"map":"walled"})").body,
              HasSubstr("cannot be played in defense"));
  EXPECT_THAT(get("/api/catalog")["maps"].dump(), testing::Not(HasSubstr("walled")));

  stop(Signal::terminate);
  const app::Ending as_default =
      app::run("redoubt-sprint", {"serve", "--listen", "127.0.0.1:0", "--ops-listen", "127.0.0.1:0",
                                  "--data-dir", data.path(), "--map", "walled"});
  EXPECT_EQ(as_default.status, 1);
  EXPECT_THAT(as_default.log, HasSubstr("no route leads from this spawn"));
}

TEST_F(SprintTest, IsSetAsideWholeByAServerThatLacksIt) {
  const std::string id = server->open_match(R"({"game":"sprint"})");
  stop(Signal::terminate);
  start("redoubt");
  ASSERT_TRUE(eventually([&] { return contains(server->log(), "no game is named \"sprint\""); }));
  EXPECT_TRUE(std::filesystem::exists(data.path("set-aside/" + id + "/origin")));
}

TEST_F(SprintTest, IsLoadTestedWithNoBotsOfItsOwn) {
  const app::Ending run =
      app::run("redoubt-loadtest", {"--url", server->url(), "--game", "sprint", "--duration", "2",
                                    "--json", data.path("report.json")});
  ASSERT_EQ(run.status, 0) << run.log;
  const Json report = Json::parse(data.read("report.json"));
  EXPECT_EQ(report["game"], "sprint");
  EXPECT_GT(report["snapshots"], 0);
}

}  // namespace
}  // namespace redoubt::e2e
