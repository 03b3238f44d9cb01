// `redoubt serve --agones` beside a stand-in for the sidecar, alone and as one of three.
#include <gtest/gtest.h>

#include <array>
#include <set>

#include "tests/e2e/harness.hpp"
#include "tests/e2e/loopback_sidecar.hpp"
#include "tests/support/program.hpp"

namespace redoubt::e2e {
namespace {

using Mood = LoopbackSidecar::Mood;

constexpr const char* kMatch = "k3v9x2mq7tpa";

struct Pod {
  void start(Words flags = {}) {
    flags.insert(flags.begin(),
                 {"--agones", "--agones-port", sidecar.port(), "--agones-join-seconds", "300",
                  "--drain-seconds", "600", "--data-dir", data.path(), "--map",
                  "tests/e2e/browser/fixtures/yard.toml"});
    server.emplace(flags);
  }

  [[nodiscard]] bool becomes(const std::string& state, std::int64_t rooms) const {
    return eventually([&] {
      const fleet::FakeAgones agones = sidecar.agones();
      return agones.state == state && agones.count == rooms;
    });
  }
  [[nodiscard]] bool logs(const std::string& text) const {
    return eventually([&] { return contains(server->log(), text); });
  }
  [[nodiscard]] bool opens_ordered_match() {
    const std::string id = kMatch;
    sidecar.change([&](auto& agones) { EXPECT_TRUE(agones.order(7, R"({"id":")" + id + "\"}")); });
    return eventually([&] { return sidecar.agones().answer(7) == id + " open"; });
  }
  [[nodiscard]] bool takes_no_allocation() const {
    return eventually([&] { return sidecar.agones().capacity == 0; });
  }

  [[nodiscard]] std::string ops_url() const {
    return "http://127.0.0.1:" + std::to_string(server->ops_port);
  }
  app::Ending admin(Words words) const {
    words.insert(words.begin(), {"admin", "--url", ops_url(), "--data-dir", data.path()});
    app::Ending ending = app::run("redoubt", words);
    EXPECT_EQ(ending.status, 0) << ending.log;
    return ending;
  }

  // By its log.
  [[nodiscard]] std::set<std::string> matches_opened() const {
    std::set<std::string> ids;
    const std::string log = server->log();
    const std::size_t id_size = std::string_view(kMatch).size();
    for (auto at = log.find(": opened: "); at != log.npos; at = log.find(": opened: ", at + 1)) {
      ids.insert(log.substr(at - id_size, id_size));
    }
    return ids;
  }

  [[nodiscard]] std::set<std::string> matches_won() const {
    std::set<std::string> ids;
    const app::Json listing = app::json_of(admin({"results", "--json"}));
    for (const app::Json& result : listing.at("results")) {
      if (result.at("ending") == "won") ids.insert(result.at("match").get<std::string>());
    }
    return ids;
  }

  ScratchFolder data;
  std::optional<TestServer> server;
  LoopbackSidecar sidecar;  // stops first: Wine may never end a read from a server that was killed
};

struct Fleet : testing::Test, Pod {};

TEST_F(Fleet, LivesItsWholeLifeBesideASidecarThatStartsLateFailsAndReturns500) {
  start();
  ASSERT_TRUE(logs("GET /gameserver fails")) << server->log();
  sidecar.set(Mood::returns_500);
  sidecar.start();
  ASSERT_TRUE(eventually([&] { return sidecar.failed_calls() >= 4; }));
  sidecar.set(Mood::well);
  ASSERT_TRUE(becomes("Ready", 0)) << server->log();

  ASSERT_TRUE(opens_ordered_match());
  TestClient ada(server->play_port);
  ASSERT_TRUE(ada.join(kMatch, "Ada"));
  EXPECT_FALSE(contains(request(server->play_port, "GET /api/matches").body, kMatch));

  // A match that is opened while the sidecar fails is counted afterwards.
  sidecar.set(Mood::hangs_up);
  TestClient bob(server->play_port);
  ASSERT_TRUE(bob.join("", "Bob"));
  const int failed = sidecar.failed_calls();
  ASSERT_TRUE(eventually([&] { return sidecar.failed_calls() >= failed + 4; }));
  const int beats = sidecar.agones().calls["POST /health"];
  sidecar.set(Mood::well);
  ASSERT_TRUE(becomes("Allocated", 2));
  EXPECT_TRUE(eventually([&] { return sidecar.agones().calls["POST /health"] >= beats + 2; }));
  admin({"end", bob.world.welcome()->match_id()->str()});
  ASSERT_TRUE(becomes("Allocated", 1));

  admin({"drain"});
  ASSERT_TRUE(takes_no_allocation());
  EXPECT_TRUE(ada.plays_on());
  EXPECT_EQ(sidecar.agones().state, "Allocated");
  admin({"end", kMatch});
  ASSERT_TRUE(becomes("Shutdown", 0));
  server->process().signal(Signal::terminate);
  EXPECT_EQ(server->status(), 0);
}

TEST_F(Fleet, GivesBackARoomThatNobodyJoins) {
  sidecar.start();
  start({"--agones-join-seconds", "1"});
  ASSERT_TRUE(becomes("Ready", 0));
  ASSERT_TRUE(opens_ordered_match());
  ASSERT_TRUE(becomes("Ready", 0));
  TestClient late(server->play_port);
  EXPECT_FALSE(late.join(kMatch, "Ada"));
  EXPECT_EQ(late.farewell(), wire::Farewell::NoSuchMatch);
}

TEST_F(Fleet, NoSigtermCutsAMatchShortButCtrlCDoes) {
  sidecar.start();
  start();
  TestClient ada(server->play_port);
  ASSERT_TRUE(ada.join("", "Ada"));
  server->process().signal(Signal::terminate);
  ASSERT_TRUE(takes_no_allocation());
  ASSERT_TRUE(eventually([&] { return !ada.notices.empty(); }));
  EXPECT_FALSE(contains(ada.notices.back(), "when it is back"));
  server->process().signal(Signal::terminate);
  const int beats = sidecar.agones().calls["POST /health"];
  EXPECT_TRUE(eventually([&] { return sidecar.agones().calls["POST /health"] > beats; }));
  EXPECT_TRUE(ada.plays_on());
  server->process().signal(Signal::interrupt);
  EXPECT_EQ(ada.farewell(), wire::Farewell::ShuttingDown);
  EXPECT_EQ(server->status(), 0);
}

TEST_F(Fleet, StopsAtTheDrainsDeadlineThoughTheSidecarNeverCame) {
  start({"--drain-seconds", "0"});
  TestClient ada(server->play_port);
  ASSERT_TRUE(ada.join("", "Ada"));
  server->process().signal(Signal::terminate);
  EXPECT_EQ(ada.farewell(), wire::Farewell::ShuttingDown);
  EXPECT_EQ(server->status(), 0);
}

constexpr const char* kFleetRules = R"(
  version = 1
  duration_s = 3
  base_health = 100
  starting_credits = 100
  enemy = [{name = "soldier", gait = "foot", health = 1, speed_mps = 3}]
  structure = [{name = "wall", cost = 1, health = 1}]
  wave = [{start_s = 0, enemies = {soldier = 5}}]
)";

// No match is lost: each one that the drained server ever opened is played to its result, no bot
// is cut off or turned away, and those that it had go on to the other two.
TEST(ThreeServers, DrainingOneUnderLoadLosesNoMatch) {
  const ScratchFolder folder;
  const std::string rules = folder.write("brief.toml", kFleetRules);
  std::array<Pod, 3> pods;
  Words flags{"--matches", "6", "--players", "2", "--duration", "1h"};
  flags.insert(flags.end(), {"--json", folder.path("report.json")});
  for (Pod& pod : pods) {
    pod.sidecar.start();
    pod.start({"--rules", rules, "--allow-load-test", "--threads", "1"});
    flags.insert(flags.end(), {"--url", pod.server->url(), "--ops-url", pod.ops_url()});
  }
  const Program load("redoubt-loadtest", flags);
  for (const Pod& pod : pods) ASSERT_TRUE(pod.becomes("Allocated", 2)) << load.log();
  ASSERT_TRUE(eventually([&] { return contains(load.log(), "the clock starts"); }));

  Pod& drained = pods[0];
  drained.admin({"drain"});
  ASSERT_TRUE(drained.becomes("Shutdown", 0)) << drained.server->log();
  ASSERT_TRUE(eventually([&] { return contains(load.log(), "is draining"); }));
  EXPECT_GE(drained.matches_opened().size(), 2);
  EXPECT_TRUE(eventually([&] { return drained.matches_won() == drained.matches_opened(); }));
  drained.server->process().signal(Signal::terminate);
  EXPECT_EQ(drained.server->status(), 0);

  // A further round, so that its bots have also found their own server gone.
  for (const Pod* pod : {&pods[1], &pods[2]}) {
    const std::size_t before = pod->matches_opened().size();
    EXPECT_TRUE(eventually([&] { return pod->matches_opened().size() >= before + 3; }));
    EXPECT_TRUE(eventually([&] { return pod->server->metric("redoubt_clients") == 6; }));
  }
  load.process().signal(Signal::interrupt);
  ASSERT_TRUE(load.status());
  const app::Json report = app::Json::parse(folder.read("report.json"));
  EXPECT_EQ(report.at("clients"), 12);
  for (const char* key : {"errors", "disconnects", "desyncs"}) {
    EXPECT_EQ(report.at(key), 0) << report.at("problems");
  }
}

}  // namespace
}  // namespace redoubt::e2e
