// A real server records its matches, through restarts too, and serves them to be watched.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "server/replay/file.hpp"
#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kRules = R"(
base_health = 10000
starting_credits = 100
enemy = [{ name = "soldier", health = 1, speed_mps = 1 }]
structure = [{ name = "wall", cost = 1, health = 1 }]
wave = [{ start_s = 0, enemies = { soldier = 20 } }]
)";

void start(TestClient& player) {
  EXPECT_EQ(player.command(client::start_message(player.next())).refusal, wire::Refusal::Accepted);
}

struct Replays : testing::Test {
  void serve(int duration_s) {
    const std::string head = "version = 1\nduration_s = " + std::to_string(duration_s);
    server = std::make_unique<TestServer>(Words{"--data-dir", data.path(), "--requests-per-second",
                                                "10000", "--drain-seconds", "0", "--rules",
                                                data.write("t.toml", head + std::string(kRules))});
  }

  [[nodiscard]] Reply get(const std::string& path) const {
    return request(server->play_port, "GET /api/replays" + path);
  }
  [[nodiscard]] Json json(const std::string& path) const { return Json::parse(get(path).body); }

  // Plays the match until its replay has the name and a second past `tick`. Returns its last tick.
  [[nodiscard]] Tick play_past(const std::string& id, const std::string& name, Tick tick) const {
    std::unique_ptr<TestClient> player;
    EXPECT_TRUE(eventually([&] {  // it is refused while the match is being recovered
      player = std::make_unique<TestClient>(server->play_port);
      return player->join(id, name);
    }));
    if (tick == 0) start(*player);
    Tick last = 0;
    EXPECT_TRUE(eventually([&] {
      const Json replay = json("/" + id);
      last = replay.value("last_tick", 0U);
      return last > std::max(tick, replay.value("start_tick", 0U)) + kTicksPerSecond &&
             contains(replay.at("players").dump(), name);
    }));
    return last;
  }

  [[nodiscard]] client::World watch(const std::string& id) const {
    const auto bytes = [&](const std::string& part) {
      const std::string body = get("/" + id + part).body;
      return store::Bytes(body.begin(), body.end());
    };
    client::World world;
    EXPECT_TRUE(world.apply(bytes("/welcome")));
    const std::size_t reels = json("/" + id).at("reels").size();
    for (std::size_t i = 0; i < reels; ++i) {
      const store::Bytes reel = bytes("/reels/" + std::to_string(i));
      for (const auto message :
           replay::split_messages(reel).value_or(std::vector<store::ByteView>{})) {
        EXPECT_TRUE(world.apply(message));
      }
    }
    EXPECT_EQ(world.counts().desyncs, 0);
    return world;
  }

  void expect_verified(const std::string& id) const {
    const Program verify("redoubt", {"replay", "verify", data.path("replays/" + id + ".rdr")});
    EXPECT_EQ(verify.status(), 0) << verify.log();
  }

  ScratchFolder data;
  std::unique_ptr<TestServer> server;
};

TEST_F(Replays, AMatchIsRecordedToItsResultAndListedUnlessItIsPrivate) {
  serve(1);
  const Words ids{server->open_match(R"({"private":true})"), server->open_match()};
  TestClient ada(server->play_port);
  TestClient bob(server->play_port);
  ASSERT_TRUE(bob.join(ids[0], "Bob") && ada.join(ids[1], "Ada"));
  start(ada);
  start(bob);
  for (const std::string& id : ids) {
    ASSERT_TRUE(eventually([&] { return json("/" + id).value("result", "") == "won"; }));
    ASSERT_TRUE(eventually([&] { return watch(id).status().phase == wire::Phase::Won; }));
    expect_verified(id);
  }
  const Json listed = json("").at("replays");
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0].at("id"), ids[1]);
  EXPECT_EQ(listed[0].at("players"), Json::array({"Ada"}));
  EXPECT_GT(server->metric("redoubt_replay_bytes"), 0);
  EXPECT_EQ(server->metric("redoubt_replay_write_errors_total"), 0);
}

TEST_F(Replays, OneReplayGoesOnThroughAKillAndAShutdown) {
  serve(3600);
  const std::string id = server->open_match();
  Tick tick = play_past(id, "Ada", 0);
  for (const auto& [number, name] :
       {std::pair(Signal::kill, "Bob"), std::pair(Signal::terminate, "Cy")}) {
    server->process().signal(number);
    ASSERT_TRUE(server->status());
    expect_verified(id);
    serve(3600);
    tick = play_past(id, name, tick);
  }
  expect_verified(id);
  EXPECT_EQ(json("/" + id).at("players"), Json::array({"Ada", "Bob", "Cy"}));
  const client::World world = watch(id);
  EXPECT_GE(world.status().tick, tick);
  EXPECT_FALSE(world.enemies().empty());
  EXPECT_EQ(server->metric("redoubt_replay_write_errors_total"), 0);
}

}  // namespace
}  // namespace redoubt::e2e
