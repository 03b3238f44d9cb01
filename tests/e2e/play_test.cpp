// Clients of one real server: playing together, and playing on while another misbehaves.
#include <gtest/gtest.h>

#include <list>

#include "loadtest/bots/defense/build_sites.hpp"
#include "protocol/limits.hpp"
#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {
namespace {

using wire::Farewell;

struct Play : testing::Test {
  void SetUp() override { ASSERT_TRUE(ada.join("", "Ada")); }
  void TearDown() override { EXPECT_TRUE(ada.plays_on()) << server.log(); }

  [[nodiscard]] std::string match_id() const { return ada.world.welcome()->match_id()->str(); }

  static EntityId build(TestClient& client) {
    Random random(1);
    const loadtest::defense::BuildSite site =
        loadtest::defense::find_build_sites(*client.world.welcome()->map(), random).at(0);
    const TestClient::Answer answer =
        client.command(client::build_message(client.next(), 0, site.cell));
    EXPECT_EQ(answer.refusal, wire::Refusal::Accepted);
    return answer.structure;
  }

  TestServer server{{"--rules", "campaign", "--messages-per-second", "1000000"}};
  TestClient ada{server.play_port};
};

TEST_F(Play, TwoClientsInOneMatchSeeTheSameBuild) {
  TestClient bob(server.play_port);
  ASSERT_TRUE(bob.join(match_id(), "Bób <b>"));
  const EntityId tower = build(bob);
  ASSERT_TRUE(eventually([&] {
    return ada.world.structures().contains(tower) && bob.world.structures().contains(tower);
  }));
  EXPECT_EQ(ada.world.structures().at(tower).cell_x(), bob.world.structures().at(tower).cell_x());
  EXPECT_EQ(ada.world.structures().at(tower).owner(), bob.world.welcome()->player());
  EXPECT_EQ(ada.roster, (Words{"Ada", "Bób <b>"}));
  EXPECT_EQ(ada.command(client::sell_message(ada.next(), tower)).refusal,
            wire::Refusal::NotTheOwner);

  EXPECT_PRED2(contains, request(server.play_port, "GET /api/matches").body, R"("state":"lobby")");
  EXPECT_EQ(ada.command(client::start_message(ada.next())).refusal, wire::Refusal::Accepted);
  EXPECT_PRED2(contains, request(server.play_port, "GET /api/matches").body,
               R"("state":"running")");
  EXPECT_TRUE(eventually([&] { return bob.world.status().phase == wire::Phase::Running; }));
}

TEST_F(Play, ARefreshReturnsToTheSameSeatAndTowers) {
  EntityId tower = kNoEntity;
  std::string token;
  {
    TestClient bob(server.play_port);
    ASSERT_TRUE(bob.join("", "Bob"));
    tower = build(bob);
    token = bob.token();
  }
  ASSERT_TRUE(eventually([&] { return ada.roster == Words{"Ada", ""}; }));
  TestClient bob(server.play_port);
  ASSERT_TRUE(bob.join(match_id(), "", false, {token}));
  bob.sequence = bob.world.welcome()->last_sequence();
  EXPECT_EQ(bob.command(client::sell_message(bob.next(), tower)).refusal, wire::Refusal::Accepted);
}

TEST_F(Play, AWrongTokenLeavesASeatAsItIsAndSoDoesASpectatorWithTheRightOne) {
  TestClient guesser(server.play_port);
  EXPECT_FALSE(guesser.join(match_id(), "Ada", false, {"0123456789abcdef0123456789abcdef"}));
  EXPECT_EQ(guesser.farewell(), Farewell::BadToken);
  TestClient watcher(server.play_port);
  ASSERT_TRUE(watcher.join(match_id(), "Ada", true, {ada.token()}));
  EXPECT_EQ(watcher.command(client::start_message(1)).refusal, wire::Refusal::NotAPlayer);
  EXPECT_EQ(ada.roster, Words{"Ada"});
}

TEST_F(Play, ATowerIsPreviewedBuiltUpgradedAndAimed) {
  const wire::Welcome& welcome = *ada.world.welcome();
  const auto& kinds = *welcome.rules()->structures();
  const auto tower = std::find_if(kinds.begin(), kinds.end(), [](const wire::StructureKind* kind) {
    return kind->weapon() == wire::Weapon::Gun && kind->upgrade() != 255;
  });
  ASSERT_NE(tower, kinds.end());
  const auto kind = static_cast<KindId>(tower - kinds.begin());
  Random random(1);
  const Cell cell = loadtest::defense::find_build_sites(*welcome.map(), random).at(0).cell;
  ada.connection.send(client::preview_message(5, kind, cell));
  ASSERT_TRUE(eventually([&] { return ada.routes_surveyed.size() == 2; }));
  EXPECT_EQ(ada.routes_surveyed.at(0), welcome.map()->spawns()->size());
  EXPECT_EQ(ada.routes_surveyed.at(5), welcome.map()->spawns()->size());

  const EntityId id = ada.command(client::build_message(ada.next(), kind, cell)).structure;
  EXPECT_EQ(ada.command(client::upgrade_message(ada.next(), id)).refusal, wire::Refusal::Accepted);
  ASSERT_TRUE(ada.plays_on());
  EXPECT_EQ(ada.world.structures().at(id).kind(), tower->upgrade());
  ada.command(client::priority_message(ada.next(), id, wire::Priority::Weakest));
  ASSERT_TRUE(ada.plays_on());
  EXPECT_EQ(ada.world.structures().at(id).priority(), wire::Priority::Weakest);
  EXPECT_EQ(ada.command(client::call_wave_message(ada.next())).refusal,
            wire::Refusal::NoWaveToCall);
}

TEST_F(Play, AnInspectorGetsItsEchoAndTheNavmesh) {
  ada.connection.send(client::echo_message(9));
  ada.connection.send(client::inspect_message(true));
  EXPECT_TRUE(eventually([&] { return ada.echo == 9 && ada.navmesh_points > 0; }));
}

TEST_F(Play, WildNumbersAreRefusedOrShowNothing) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  ada.connection.send(client::view_message({-kInfinity, std::nanf("")}, {kInfinity, 1e38F}));
  EXPECT_EQ(
      ada.command(client::build_message(ada.next(), 0, {INT32_MAX, INT32_MIN}, kInfinity)).refusal,
      wire::Refusal::OffTheMap);
  EXPECT_EQ(ada.command(client::build_message(ada.next(), 255, {5, 5})).refusal,
            wire::Refusal::UnknownKind);
  EXPECT_EQ(ada.command(client::sell_message(ada.next(), UINT32_MAX)).refusal,
            wire::Refusal::NoSuchStructure);
}

TEST_F(Play, AnUnknownMatchIsNamedInTheGoodbye) {
  TestClient lost(server.play_port);
  EXPECT_FALSE(lost.join("nowhere", "Bob"));
  EXPECT_EQ(lost.farewell(), Farewell::NoSuchMatch);
  EXPECT_PRED2(contains, lost.goodbye_text, "nowhere");
}

TEST_F(Play, AMalformedMessageGetsAGoodbyeThatSaysWhy) {
  TestClient bob(server.play_port);
  ASSERT_TRUE(bob.join(match_id(), "Bob"));
  bob.connection.send({1, 2, 3, 4, 5, 6, 7, 8});
  EXPECT_EQ(bob.farewell(), Farewell::Malformed);
  EXPECT_TRUE(eventually([&] { return ada.roster == Words{"Ada", ""}; }));

  RawSocket texter(server.play_port);
  texter.upgrade();
  texter.send_frame({'h', 'i'}, /*as_text=*/true);
  EXPECT_PRED2(contains, texter.read_until("must be binary"), "must be binary");
}

TEST_F(Play, AMessageMayFillTheLimitButNotPassIt) {
  client::Bytes padded = client::start_message(1);
  padded.resize(wire::kMaxClientMessageBytes);
  EXPECT_EQ(ada.command(padded).refusal, wire::Refusal::Accepted);

  for (const std::size_t bytes : {wire::kMaxClientMessageBytes + 1, std::size_t{900'000}}) {
    TestClient bob(server.play_port);
    padded.resize(bytes);
    bob.connection.send(padded);
    EXPECT_EQ(bob.farewell(), Farewell::Oversized);
    EXPECT_PRED2(contains, bob.goodbye_text, "4096");
  }
}

TEST_F(Play, AClientThatSendsButNeverReadsIsDroppedBeforeItsAnswersPileUp) {
  RawSocket deaf(server.play_port);
  deaf.upgrade();
  deaf.send_frame(client::hello_message(match_id(), "Deaf"));
  ASSERT_TRUE(eventually([&] { return ada.roster == Words{"Ada", "Deaf"}; }));
  const client::Bytes sale = client::sell_message(1, 1);
  for (int sent = 0; sent < 300'000 && !deaf.is_closed() && ada.roster != Words{"Ada", ""};
       ++sent) {
    deaf.send_frame(sale);
  }
  EXPECT_TRUE(eventually([&] { return ada.roster == Words{"Ada", ""}; }));
  EXPECT_EQ(server.metric(R"(redoubt_limit_hits_total{limit="send_queue"})"), 1);
}

TEST(SlowReader, IsSparedSnapshotsWhileOthersGetTheirsAndResumesLater) {
  const TestServer server({"--allow-load-test"});
  const std::string match_id = server.open_match(R"({"enemies":20000})");
  RawSocket slow(server.play_port);
  slow.upgrade();
  slow.send_frame(client::hello_message(match_id, "Slow"));

  // It has stopped being sent to once the count of bytes stands still for a second of ticks.
  const auto ticks = [&] { return server.metric("redoubt_tick_duration_seconds_count"); };
  double sent = 0;
  double ticks_at_last_send = 0;
  ASSERT_TRUE(eventually([&] {
    const double latest = server.metric("redoubt_sent_bytes_total");
    if (std::exchange(sent, latest) != latest) ticks_at_last_send = ticks();
    return sent > 0 && ticks() > ticks_at_last_send + 30;
  }));

  TestClient other(server.play_port);
  ASSERT_TRUE(other.join(match_id, "Latecomer"));
  EXPECT_EQ(other.roster, (Words{"Slow", "Latecomer"}));
  // The new Roster is behind all that was kept for it.
  const std::string backlog = slow.read_until("Latecomer");
  EXPECT_PRED2(contains, backlog, "Latecomer");
  EXPECT_LT(static_cast<double>(backlog.size()), sent + 300'000);
}

TEST(JoinStorm, Of200MidWaveDropsNobody) {
  // All of them share this thread, so on a slow machine the last is late to say Hello.
  const TestServer server({"--allow-load-test", "--handshake-seconds", "60"});
  const std::string match_id = server.open_match(R"({"enemies":500})");
  std::list<TestClient> crowd;
  for (std::size_t i = 0; i < 200; ++i) {
    crowd.emplace_back(server.play_port)
        .connection.send(client::hello_message(match_id, "", i >= 8));
  }
  for (TestClient& client : crowd) {
    ASSERT_TRUE(
        eventually([&] { return client.world.counts().snapshots > 2 || client.closed_in_order; }));
  }
  EXPECT_EQ(server.metric("redoubt_clients"), 200);
  for (const TestClient& client : crowd) {
    ASSERT_EQ(client.world.counts().desyncs, 0);
    ASSERT_GT(client.world.counts().enemy_updates, 0);
  }
}

}  // namespace
}  // namespace redoubt::e2e
