// `redoubt-loadtest` against real servers.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "loadtest/metrics/server_metrics.hpp"
#include "shared/platform/process.hpp"
#include "shared/replication/records.hpp"
#include "tests/e2e/loadtest_fixture.hpp"
#include "tests/e2e/relay.hpp"
#include "tests/support/real_data.hpp"

namespace redoubt::e2e {
namespace {

using namespace std::chrono_literals;

// The port that follows these words in the log, once they are there.
std::uint16_t port_after(const Program& program, const std::string& words) {
  const std::string lead = words + " http://127.0.0.1:";
  EXPECT_TRUE(eventually([&] { return contains(program.log(), "the clock starts"); }))
      << program.log();
  const std::string log = program.log();
  return static_cast<std::uint16_t>(std::stoi(log.substr(log.find(lead) + lead.size())));
}

// Flips a bit in the checksum that ends a table of soldiers. False if the message has none.
bool corrupt(std::span<std::uint8_t> message) {
  const auto* snapshot =
      flatbuffers::GetRoot<wire::ServerMessage>(message.data())->body_as_Snapshot();
  if (snapshot == nullptr || snapshot->regions() == nullptr) return false;
  replication::RecordReader records({snapshot->regions()->data(), snapshot->regions()->size()},
                                    65'536);
  while (const auto record = records.next()) {
    if (record->type != replication::RecordType::grounded) continue;
    message[&record->payload.back() - 1 - message.data()] ^= 1U;
    return true;
  }
  return false;
}

TEST_F(LoadTest, StartsAServerOfItsOwnAndPlaysWithNoError) {
  const nlohmann::json json = play_cleanly(
      {"--matches", "2", "--players", "3", "--spectators", "1", "--enemies", "200", "--duration",
       "2s", "--threshold", "command_latency_ms.p99>0", "--html", folder.path("report.html")});
  EXPECT_EQ(json.at("game"), "defense");
  EXPECT_EQ(json.at("clients"), 8);
  EXPECT_EQ(json.at("commands"), 12);
  EXPECT_GT(json.at("enemy_updates"), json.at("snapshots"));
  EXPECT_GT(json.at("bytes_received"), 0);
  for (const char* key : {"p50", "p99", "max"}) EXPECT_GT(json.at("snapshot_gap_ms").at(key), 0);
  EXPECT_GE(json.at("generators").at(0).at("cores"), 1);
  EXPECT_PRED2(contains, folder.read("report.html"), "Command latency");
}

TEST_F(LoadTest, EveryKindOfBotPlaysAndTheFiguresAreExported) {
  const Program program =
      start({"--metrics-listen", "127.0.0.1:0", "--scenario", folder.write("mix.toml", R"(
    version = 1
    duration = "1h"
    record = true
    thresholds = ["server.stage_ms.ai.mean>0", "server.memory_mb>1", "server.threads>0"]
    [match]
    players = 4
    spectators = 2
    enemies = 50
    rules = "campaign"
    commands_per_second = 20
    [mix]
    reconnectors = 0.5
    reconnect_every = "300ms"
    slow_readers = 0.5
    read_pause = "300ms"
  )")});
  const std::uint16_t port = port_after(program, "metrics:");
  loadtest::Samples samples;
  const auto accepted = [&] {
    samples = loadtest::parse_metrics(request(port, "GET /metrics").body);
    return samples.at("redoubt_loadtest_builds_accepted_total");
  };
  // The figures change once a second, so each round is played after the last was answered.
  for (int round = 0; round < 3; ++round) {
    const double goal = accepted() + 30;
    ASSERT_TRUE(eventually([&] { return accepted() >= goal; })) << program.log();
  }
  EXPECT_GE(samples.at("redoubt_loadtest_command_latency_seconds_count"), 90);

  const nlohmann::json json = stop_cleanly(program);
  EXPECT_EQ(json.at("clients"), 6);
  EXPECT_EQ(json.at("cut_short"), true);
  for (const char* key : {"upgrades_accepted", "chats_accepted", "reconnects"})
    EXPECT_GT(json.at(key), 0) << key;
}

TEST_F(LoadTest, LeavesTheHostsDataFolderAloneAndCanBuildLess) {
  platform::set_variable("REDOUBT_DATA_DIR", folder.path("data"));
  const nlohmann::json json = play_cleanly({"--scenario", folder.write("calm.toml", R"(
    version = 1
    duration = "3s"
    match = {enemies = 5, build_share = 0.25, commands_per_second = 20}
  )")});
  platform::set_variable("REDOUBT_DATA_DIR", "");
  EXPECT_FALSE(std::filesystem::exists(folder.path("data")));
  EXPECT_GT(json.at("builds_accepted"), 0);
  EXPECT_LT(json.at("builds_accepted"), json.at("commands"));
}

TEST_F(LoadTest, RampsUpFromNothingAndReplacesMatchesThatHaveHadTheirTime) {
  const TestServer server({"--allow-load-test"});
  const Program program = start({"--url", server.url(), "--scenario", folder.write("ramp.toml", R"(
    version = 1
    matches = 0
    stage = [{matches = 2, duration = "200ms"}, {matches = 2, duration = "1h"}]
    match = {players = 1, enemies = 5, lifetime = "500ms", commands_per_second = 10}
  )")});
  ASSERT_TRUE(eventually([&] { return server.metric("redoubt_matches") >= 5; })) << program.log();
  program.process().signal(Signal::interrupt);
  expect_status(program, 0);
  EXPECT_EQ(report().at("clients"), 2);
  EXPECT_GE(report().at("matches"), 3);
}

TEST_F(LoadTest, AStopOfTheServerShowsInThePercentileAndFailsItsThreshold) {
  const TestServer server;
  const Program program = start(
      {"--url", server.url(), "--ops-url", "http://127.0.0.1:" + std::to_string(server.ops_port),
       "--players", "8", "--duration", "1h", "--threshold", "command_latency_ms.p99<100"});
  ASSERT_TRUE(eventually([&] { return contains(program.log(), "the clock starts"); }));
  server.process().signal(Signal::freeze);
  std::this_thread::sleep_for(2s);  // the stall itself, which a busy machine only makes longer
  server.process().signal(Signal::thaw);
  program.process().signal(Signal::interrupt);
  expect_status(program, 1);
  EXPECT_GE(report().at("command_latency_ms").at("p99"), 1200);
  EXPECT_PRED2(contains, program.log(), "threshold command_latency_ms.p99<100 failed");
}

TEST_F(LoadTest, AStopOfTheLoadTesterMakesTheRunInvalid) {
  const Program program = start({"--duration", "1h"});
  ASSERT_TRUE(eventually([&] { return contains(program.log(), "faults: "); }));
  program.process().signal(Signal::freeze);
  std::this_thread::sleep_for(1s);
  program.process().signal(Signal::thaw);
  program.process().signal(Signal::interrupt);
  EXPECT_EQ(program.status(), 3);
  EXPECT_EQ(report().at("verdict"), "invalid");
}

TEST_F(LoadTest, ACorruptedSnapshotIsADesync) {
  const TestServer server({"--allow-load-test"});
  std::atomic<int> after_corruption = 0;  // messages, with the corrupted one
  const Relay relay({.server_port = server.play_port, .tamper = [&](auto message) {
                       if (after_corruption > 0 || corrupt(message)) ++after_corruption;
                     }});
  const Program program = start({"--url", "http://127.0.0.1:" + relay.port(), "--players", "1",
                                 "--enemies", "100", "--duration", "1h"});
  ASSERT_TRUE(eventually([&] { return contains(program.log(), "faults: 1"); })) << program.log();
  program.process().signal(Signal::interrupt);
  expect_status(program, 1);
  EXPECT_EQ(report().at("desyncs"), 1);
  EXPECT_EQ(report().at("errors"), 0);
}

TEST_F(LoadTest, SpeaksHttpsOnlyToAHostThatATrustedCertificateNames) {
  const TestServer server;
  const Relay relay({server.play_port, "DNS:localhost"});
  const std::string ca_file = folder.write("ca.pem", relay.certificate());
  const std::string url = "https://localhost:" + relay.port();
  play_cleanly({"--url", url, "--ca-file", ca_file, "--duration", "500ms"});
  play_cleanly({"--url", url, "--ca-file", ca_file, "--duration", "500ms", "--delay", "5ms"});

  expect_complaint({"--url", url}, "its certificate is refused");
  expect_complaint({"--url", "https://127.0.0.1:" + relay.port(), "--ca-file", ca_file},
                   "mismatch");
  expect_complaint({"--url", url, "--ca-file", folder.write("bad.pem", "text")}, "no certificate");
  const Relay other({server.play_port, "DNS:other.invalid"});
  expect_complaint({"--url", "https://localhost:" + other.port(), "--ca-file",
                    folder.write("other.pem", other.certificate())},
                   "mismatch");
}

TEST_F(LoadTest, ShowsAPasswordAndATokenFromBehindAProxy) {
  const std::string password = "ab 100% ü";
  const std::string token = "a token of enough bytes";
  const TestServer server({"--allow-load-test", "--password", password, "--load-test-token", token,
                           "--max-clients-per-address", "1"});
  const Relay relay({.server_port = server.play_port, .names_itself = true});
  const std::string url = "http://127.0.0.1:" + relay.port();
  play_cleanly({"--url", url, "--enemies", "5", "--duration", "300ms", "--password", password,
                "--load-test-token", token});
  expect_complaint({"--url", url, "--enemies", "5", "--password", password}, "HTTP 403");
  expect_complaint({"--url", url, "--load-test-token", token}, "HTTP 401");
}

TEST_F(LoadTest, GoesOnInANewMatchWhenOneEnds) {
  const TestServer server(
      {"--allow-load-test", "--max-matches", "1", "--rules", folder.write("brief.toml", R"(
    version = 1
    duration_s = 1
    base_health = 100
    starting_credits = 100
    enemy = [{name = "soldier", gait = "foot", health = 1, speed_mps = 3}]
    structure = [{name = "wall", cost = 1, health = 1}]
    wave = [{start_s = 0, enemies = {soldier = 5}}]
  )")});
  const Program program = start({"--url", server.url(), "--players", "2", "--duration", "1h"});
  std::set<std::string> joined;
  ASSERT_TRUE(eventually([&] {
    const auto listed = nlohmann::json::parse(request(server.play_port, "GET /api/matches").body);
    for (const nlohmann::json& match : listed.at("matches")) {
      if (match.at("players") == 2) joined.insert(match.at("id").get<std::string>());
    }
    return joined.size() >= 2;
  })) << program.log();
  const nlohmann::json json = stop_cleanly(program);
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
  server.process().signal(Signal::kill);
  expect_status(program, 1);
  EXPECT_EQ(report().at("disconnects"), 2);
}

TEST_F(LoadTest, AnAddressThatDoesNotServeMatchesIsAClearError) {
  const TestServer server;
  const std::string ops = "http://127.0.0.1:" + std::to_string(server.ops_port);
  expect_complaint({"--url", server.url(), "--ops-url", server.url()}, "is not a Redoubt server's");
  expect_complaint(
      {"--url", server.url(), "--ops-url", ops, "--threshold", "server.stage_ms.physic.p99<1"},
      R"(did you mean "physics"?)");
  expect_complaint({"--url", server.url(), "--enemies", "5"}, "--allow-load-test");
  expect_complaint({"--url", ops}, "HTTP 404");
  server.process().signal(Signal::terminate);
  ASSERT_EQ(server.status(), 0);
  expect_complaint({"--url", server.url()}, server.url() + ": cannot reach the server");
}

TEST_F(LoadTest, AGameThatTheServerLacksIsAClearError) {
  const TestServer server;
  expect_complaint({"--url", server.url(), "--game", "chess"}, "no match was opened (HTTP 400)");
}

TEST_F(LoadTest, AnotherGamesCounterOrSteadyLoadIsAWrongCall) {
  expect_complaint({"--game", "chess", "--threshold", "builds_accepted>0"}, "has no figure", 2);
  expect_complaint({"--game", "chess", "--enemies", "5"}, "has no steady load", 2);
}

TEST_F(LoadTest, AMisspeltThresholdIsAWrongCall) {
  expect_complaint({"--threshold", "comand_latency_ms.p99<100"},
                   R"(did you mean "command_latency_ms.p99"?)", 2);
}

TEST_F(LoadTest, AThresholdOnAServerThatIsNotScrapedIsAWrongCall) {
  const TestServer server;
  expect_complaint({"--url", server.url(), "--scenario", "steady"}, "--ops-url", 2);
}

TEST_F(LoadTest, ReportsOfTwoRunsMergeAndCompare) {
  const TestServer server;
  Words paths;
  for (const char* players : {"1", "2"}) {
    play_cleanly({"--url", server.url(), "--players", players, "--duration", "200ms"});
    paths.push_back(folder.write(players, folder.read("report.json")));
  }
  const Program merge = start({"merge", paths[0], paths[1]});
  ASSERT_TRUE(merge.status());
  EXPECT_EQ(report().at("clients"), 3) << merge.log();

  const Program compare("redoubt-loadtest", {"compare", paths[0], paths[1]});
  std::string table;
  while (const auto line = compare.process().read_line(kPatience)) table += *line;
  EXPECT_EQ(compare.status(), 0);
  EXPECT_PRED2(contains, table, "+100.0%");
}

}  // namespace
}  // namespace redoubt::e2e
