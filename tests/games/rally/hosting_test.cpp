// Rally on a real server.
#include <gmock/gmock.h>

#include <deque>

#include "tests/e2e/harness.hpp"
#include "tests/support/program.hpp"

namespace redoubt::e2e {
namespace {

using app::Json;
using testing::HasSubstr;

struct RallyServer : testing::Test {
  RallyServer() {
    data.write("rules/rally/short.toml", "version = 1\nduration_s = 6\ncars = 4\nflags = 40");
    start();
  }

  void start() { server.emplace(Words{"--data-dir", data.path(), "--drain-seconds", "0"}); }

  void stop(Signal signal) {
    server->process().signal(signal);
    std::ignore = server->status();
    server.reset();
  }

  [[nodiscard]] Json get(const std::string& path) const {
    return Json::parse(request(server->play_port, "GET " + path).body);
  }

  // Weaves at full throttle.
  static bool drive_until(TestClient& client, const std::function<bool()>& done) {
    Tick sent = 0;
    return eventually([&] {
      const Tick tick = client.world.status().tick;
      if (std::exchange(sent, tick) != tick) {
        const std::array<std::uint8_t, 3> input{127, static_cast<std::uint8_t>(tick * 5), 0};
        client.connection.send(client::input_message(tick + 2, input));
      }
      return done();
    });
  }

  ScratchFolder data;
  std::optional<TestServer> server;
};

TEST_F(RallyServer, AMatchIsDrivenKilledRecoveredAndVerified) {
  const std::string id = server->open_match(R"({"game":"rally","rules":"short"})");
  std::optional<TestClient> ada(std::in_place, server->play_port);
  ASSERT_TRUE(ada->join(id, "Ada"));
  ada->command(client::start_message(ada->next()));
  ASSERT_TRUE(drive_until(*ada, [&] { return ada->world.status().elapsed_ticks > 70; }));
  const client::Credentials seat{.token = ada->token()};
  stop(Signal::kill);
  start();
  ASSERT_TRUE(eventually([&] { return contains(get("/api/matches").dump(), id); }));
  EXPECT_EQ(server->metric(R"(redoubt_recoveries_total{outcome="exact"})"), 1);

  ASSERT_TRUE(ada.emplace(server->play_port).join(id, "", false, seat));
  ASSERT_TRUE(drive_until(*ada, [&] { return ada->world.status().phase > wire::Phase::Running; }));
  EXPECT_EQ(ada->world.counts().desyncs, 0);
  EXPECT_GT(
      server->metric(R"(redoubt_game_stage_duration_seconds_count{game="rally",stage="paths"})"),
      0);
  stop(Signal::terminate);
  const Json verified = app::json_of(
      app::run("redoubt", {"replay", "verify", "--json", data.path("replays/" + id + ".rdr")}));
  EXPECT_EQ(verified["verified"], true);
  EXPECT_GT(verified["commands"], 40);
}

TEST_F(RallyServer, SixteenPlayersGetSixteenColours) {
  const std::string id = server->open_match(R"({"game":"rally"})");
  std::deque<TestClient> players;
  for (int i = 0; i < 16; ++i) ASSERT_TRUE(players.emplace_back(server->play_port).join(id, ""));
  EXPECT_EQ(players.back().world.welcome()->player(), 15);
  EXPECT_EQ(players.back().world.welcome()->seats(), 16);
  EXPECT_EQ(get("/api/matches")["matches"][0]["seats"], 16);
  TestClient late(server->play_port);
  late.connection.send(client::hello_message(id, ""));
  EXPECT_EQ(late.farewell(), wire::Farewell::MatchFull);
}

TEST_F(RallyServer, ItsOwnMapsAreOfferedToNoOtherGame) {
  const Json catalog = get("/api/catalog");
  EXPECT_EQ(catalog["games"][1]["default_map"], "downs");
  EXPECT_THAT(catalog["games"][1]["maps"].dump(),
              testing::AllOf(HasSubstr("quarry"), HasSubstr("meadow")));
  EXPECT_THAT(catalog["maps"].dump(), testing::Not(HasSubstr("quarry")));
  EXPECT_THAT(request(server->play_port, "POST /api/matches", R"({"map":"quarry"})").body,
              HasSubstr("unknown_map"));
}

TEST_F(RallyServer, AMapOrRulesThatItCannotPlayAreRefusedWithTheReason) {
  data.write("maps/tiny.toml", "version = 1\ngenerator.size_m = [40, 24]");
  data.write("rules/rally/mob.toml", "version = 1\ncars = 5000");
  stop(Signal::terminate);
  start();
  for (const auto& [order, reason] :
       {std::pair{R"({"game":"rally","map":"tiny"})", "nowhere to drive"},
        std::pair{R"({"game":"rally","rules":"mob"})", "do not fit on the map downs"}}) {
    const auto reply = request(server->play_port, "POST /api/matches", order);
    EXPECT_EQ(reply.status, 400);
    EXPECT_THAT(reply.body, testing::AllOf(HasSubstr("unplayable"), HasSubstr(reason)));
  }
}

TEST_F(RallyServer, OneOfItsMapsCanBeMadeItsDefault) {
  server.emplace(Words{"--data-dir", data.path("other"), "--map", "quarry"});
  EXPECT_EQ(get("/api/catalog")["games"][1]["default_map"], "quarry");
  EXPECT_EQ(get("/api/catalog")["default_map"], "meadow");
}

TEST_F(RallyServer, AnInputOfTheWrongSizeOrGameOrAFloodDisconnects) {
  const auto farewell_for = [&](const char* order, std::size_t bytes, int copies) {
    TestClient client(server->play_port);
    EXPECT_TRUE(client.join(server->open_match(order), "Eve"));
    for (int i = 0; i < copies; ++i)
      client.connection.send(client::input_message(0, client::Bytes(bytes)));
    return client.farewell();
  };
  EXPECT_EQ(farewell_for(R"({"game":"rally"})", 4, 1), wire::Farewell::Malformed);
  EXPECT_EQ(farewell_for("{}", 3, 1), wire::Farewell::Malformed);
  EXPECT_EQ(farewell_for("{}", 0, 1), wire::Farewell::Malformed);
  EXPECT_EQ(farewell_for(R"({"game":"rally"})", 3, 20'000), wire::Farewell::TooMany);
}

TEST_F(RallyServer, TheLoadTestersBotsDrive) {
  const app::Ending run =
      app::run("redoubt-loadtest", {"--url", server->url(), "--game", "rally", "--players", "12",
                                    "--duration", "5", "--json", data.path("report.json")});
  ASSERT_EQ(run.status, 0) << run.log;
  const Json report = Json::parse(data.read("report.json"));
  EXPECT_GT(report["inputs_sent"], 0);
  EXPECT_GT(report["metres_driven"], 0);
}

TEST(RallyCommands, BenchAndSimulateReportOnIt) {
  const Json bench = app::json_of(app::run(
      "redoubt", {"bench", "--scene", "rally", "--cars", "150", "--ticks", "150", "--json"}));
  EXPECT_EQ(bench["cars"], 150);
  EXPECT_GT(bench["captures"], 0);
  EXPECT_GT(bench["car_contacts"], 0);
  const Json trials = app::json_of(app::run("redoubt", {"simulate", "--game", "rally", "--bots",
                                                        "strong,weak", "--seeds", "1", "--json"}));
  EXPECT_EQ(trials["matches"][0]["winner"], "strong");
  for (const Words& wrong :
       {Words{"bench", "--cars", "5"}, Words{"bench", "--scene", "rally", "--towers", "5"},
        Words{"simulate", "--game", "rally", "--bots", "spam"},
        Words{"simulate", "--bots", "weak"}}) {
    EXPECT_EQ(app::run("redoubt", wrong).status, 2) << wrong.back();
  }
}

TEST(RallyCommands, MapsAndRulesAreCheckedForIt) {
  const ScratchFolder folder;
  EXPECT_EQ(app::run("redoubt", {"map", "check", "quarry"}).status, 0);
  EXPECT_EQ(app::run("redoubt", {"rules", "check", "--game", "rally", "teams"}).status, 0);
  const std::string tiny = folder.write("tiny.toml", "version = 1\ngenerator.size_m = [32, 32]");
  EXPECT_THAT(app::run("redoubt", {"map", "check", "--game", "rally", tiny}).log,
              HasSubstr("nowhere to drive"));
  EXPECT_THAT(app::run("redoubt", {"rules", "check", "--game", "rally", tiny}).log,
              HasSubstr("tiny.toml:2: unknown key"));
}

}  // namespace
}  // namespace redoubt::e2e
