// `redoubt-loadtest` with browsers, slow links, mixed matches, tickets, outages and threads.
#include "tests/e2e/loadtest_fixture.hpp"

namespace redoubt::e2e {
namespace {

bool clock_starts(const Program& program) {
  return eventually([&] { return contains(program.log(), "the clock starts"); });
}

TEST_F(LoadTest, ADelayShowsInTheServersPingsAndInEveryCommand) {
  const TestServer server;
  const Program program =
      start({"--url", server.url(), "--delay", "60ms", "--jitter", "10ms", "--duration", "1h"});
  ASSERT_TRUE(eventually([&] { return server.metric("redoubt_round_trip_seconds_count") >= 8; }));
  const nlohmann::json json = stop_cleanly(program);
  EXPECT_GE(server.metric("redoubt_round_trip_seconds_sum"),
            0.1 * server.metric("redoubt_round_trip_seconds_count"));
  EXPECT_GE(json.at("command_latency_ms").at("p50"), 100);
  EXPECT_GE(json.at("join_latency_ms").at("p50"), 300);
}

TEST_F(LoadTest, BrowsersFetchThePageAndTheTextureAndPreviewBuilds) {
  const TestServer server({"--allow-load-test", "--password", "secret", "--map",
                           "tests/e2e/browser/fixtures/yard.toml"});
  const std::string page = request(server.play_port, "GET /").body;
  std::size_t visit_bytes = page.size();
  for (const std::string file : {"icon.svg", "style.css", "app.js", "loader.js"})
    visit_bytes += request(server.play_port, "GET /" + file).body.size();
  const std::string description = request(server.play_port, "GET /api/textures?map=yard", "",
                                          "Authorization: Bearer secret\r\n")
                                      .body;
  const auto texture = nlohmann::json::parse(description).at("texture");
  visit_bytes += description.size() + texture.at("bytes").get<std::size_t>();

  const nlohmann::json json = play_cleanly({"--url", server.url(), "--password", "secret",
                                            "--scenario", folder.write("browsers.toml", R"(
    version = 2
    duration = "3s"
    match = {players = 2, spectators = 2, enemies = 5, commands_per_second = 5}
    mix = {browsers = 0.5, cold_caches = 1, placing_share = 1}
  )")});
  EXPECT_EQ(json.at("fetches"), 2 * (6 + texture.at("parts").get<int>()));
  EXPECT_EQ(json.at("bytes_fetched"), 2 * visit_bytes);
  EXPECT_EQ(json.at("fetch_errors"), 0);
  EXPECT_GT(json.at("fetch_latency_ms").at("p50"), 0);
  EXPECT_GT(json.at("previews"), 0);
  EXPECT_LE(json.at("previews"), 24);
  EXPECT_GT(json.at("preview_latency_ms").at("p50"), 0);
}

TEST_F(LoadTest, AMixOfGamesGivesTheSameCountsOnAnyNumberOfThreads) {
  const std::string scenario = folder.write("mix.toml", R"(
    version = 2
    matches = 4
    duration = "2s"
    thresholds = ["builds_accepted>0", "inputs_sent>=0", "server.tick_ms.p99.9>0"]
    kind = [{share = 3, players = 2, spectators = 1, enemies = 20, commands_per_second = 5},
            {share = 1, game = "rally", players = 1}]
  )");
  for (const char* threads : {"1", "3"}) {
    SCOPED_TRACE(threads);
    const nlohmann::json json = play_cleanly({"--scenario", scenario, "--threads", threads});
    EXPECT_EQ(json.at("game"), "defense, rally");
    EXPECT_EQ(json.at("matches"), 4);
    EXPECT_EQ(json.at("clients"), 10);
    EXPECT_EQ(json.at("commands"), 62);
    EXPECT_GT(json.at("server").at("tick_ms").at("p99.9"), 0);
  }
}

TEST_F(LoadTest, SignsTicketsThatAStrictServerAccepts) {
  const std::string secret = folder.write("secret", "\xEF\xBB\xBF" + std::string(32, 's') + "\r\n");
  const Words rules{"--ticket-secret-file", secret,   "--ticket-audience", "play,other",
                    "--ticket-issuer",      "studio", "--ticket-type",     "ticket+jwt"};
  const TestServer server(rules);
  Words flags{"--url",      server.url(), "--spectators",        "1",
              "--duration", "1s",         "--single-use-tickets"};
  flags.insert(flags.end(), rules.begin(), rules.end());
  EXPECT_EQ(play_cleanly(flags).at("clients"), 5);
  expect_complaint({"--url", server.url()}, "HTTP 401");
  expect_complaint({"--url", server.url(), "--ticket-secret", std::string(32, 'x')},
                   "not signed for this server");
}

TEST_F(LoadTest, AFlagOutsideItsLimitsIsAWrongCall) {
  expect_complaint({"--ticket-secret", "short"}, "one line of 32 to 1024 bytes", 2);
  expect_complaint({"--ticket-secret-file", folder.path("absent")}, "--ticket-secret-file", 2);
  expect_complaint({"--single-use-tickets"}, "it needs --ticket-secret-file", 2);
  expect_complaint({"--threads", "65"}, "is not a number from 1 to 64", 2);
  expect_complaint({"--delay", "40"}, "has no unit", 2);
  expect_complaint({"--retry-for", "0s"}, "is not between 1ms and 168h", 2);
}

struct LoadTestOutage : LoadTest {
  // Kills the server under two players, starts it again on its port, and waits for their return.
  void ride_out(const Words& flags, int status) {
    Words serve{"--data-dir", folder.path("data")};
    std::optional<TestServer> server(serve);
    Words load{"--url", server->url(), "--players", "2", "--duration", "1h"};
    load.insert(load.end(), flags.begin(), flags.end());
    const Program program = start(load);
    ASSERT_TRUE(clock_starts(program));
    ASSERT_TRUE(
        eventually([&] { return server->metric(R"(redoubt_entities{kind="structure"})") > 1; }));
    serve.insert(serve.end(), {"--listen", "127.0.0.1:" + std::to_string(server->play_port)});
    server->process().signal(Signal::kill);
    ASSERT_TRUE(server->status());
    server.emplace(serve);
    ASSERT_TRUE(eventually([&] {
      return contains(request(server->play_port, "GET /api/matches").body, R"("players":2)");
    })) << program.log();
    program.process().signal(Signal::interrupt);
    expect_status(program, status);
    EXPECT_EQ(report().at("errors"), 0) << program.log();
    EXPECT_EQ(report().at("matches"), 1);
    EXPECT_EQ(report().at("outages"), 2);
    EXPECT_EQ(report().at("reconnects"), 2);
    EXPECT_GE(report().at("outage_ms").at("p50"), 125);
  }
};

TEST_F(LoadTestOutage, ThatIsExpectedIsMeasuredAndIsNoFault) {
  ride_out({"--expect-outages"}, 0);
  EXPECT_EQ(report().at("disconnects"), 0);
}

TEST_F(LoadTestOutage, ThatIsNotExpectedIsAFaultThoughEveryoneReturns) {
  ride_out({"--retry-for", "2m"}, 1);
  EXPECT_EQ(report().at("disconnects"), 2);
}

TEST_F(LoadTestOutage, ThatOutlastsThePatienceIsAnErrorEvenIfExpected) {
  const TestServer server;
  const Program program = start({"--url", server.url(), "--players", "2", "--duration", "1h",
                                 "--expect-outages", "--retry-for", "300ms"});
  ASSERT_TRUE(clock_starts(program));
  server.process().signal(Signal::kill);
  expect_status(program, 1);
  EXPECT_EQ(report().at("errors"), 2);
  EXPECT_GE(report().at("outage_ms").at("max"), 300);
  EXPECT_PRED2(contains, program.log(), "could not return");
}

}  // namespace
}  // namespace redoubt::e2e
