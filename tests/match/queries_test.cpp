// What a match shows besides its world: surveys, diagnostics, the waves to come and the result.
#include <gtest/gtest.h>

#include "client/cpp/messages.hpp"
#include "server/games/defense/navmesh_lines.hpp"
#include "tests/match/match_fixture.hpp"

namespace redoubt::match {
namespace {

using wire::Refusal;

// On the straight line from the spawn to the base.
constexpr Cell kInTheWay{16, 16};

struct QueriesTest : MatchFixture {
  void settle() {
    update(kTicksPerSecond / 2);
    run_jobs();
    update();
  }
};

PreviewMessage preview_of(std::uint32_t sequence, Cell cell) {
  return client::preview_message(sequence, 0, cell);
}

float route_m(const wire::Survey& survey) { return survey.routes()->Get(0)->length_m(); }

TEST_F(QueriesTest, TheRoutesAreSentOnJoiningAndAgainOnlyAfterStructuresChange) {
  const auto room = open();
  const JoinedClient ada(*room, "Ada");
  settle();
  const JoinedClient watcher(*room, "", true);
  settle();
  ASSERT_EQ(ada.link->all<wire::Survey>().size(), 1);
  const wire::Survey& bare = watcher.link->last<wire::Survey>();
  EXPECT_EQ(bare.sequence(), 0);

  for (int z = 13; z <= 18; ++z) ASSERT_TRUE(room->post(ada.id, z, build_at({kInTheWay.x, z})));
  watcher.link->is_congested = true;
  settle();
  EXPECT_GT(route_m(ada.link->last<wire::Survey>()), route_m(bare));
  EXPECT_EQ(watcher.link->all<wire::Survey>().size(), 1);
  watcher.link->is_congested = false;
  update();
  EXPECT_EQ(watcher.link->all<wire::Survey>().size(), 2);
}

TEST_F(QueriesTest, OnlyEachPlayersLatestPreviewIsWorkedOut) {
  const auto room = open();
  const JoinedClient ada(*room, "Ada");
  const JoinedClient bob(*room, "Bob");
  const JoinedClient watcher(*room, "", true);
  settle();
  for (std::uint32_t sequence = 1; sequence <= 50; ++sequence) {
    room->preview(ada.id, preview_of(sequence, kInTheWay));
    room->preview(bob.id, preview_of(sequence, {-1, 0}));
    update();
  }
  room->preview(watcher.id, preview_of(7, kInTheWay));
  update();
  EXPECT_EQ(run_jobs(), 2);

  EXPECT_EQ(ada.link->last<wire::Survey>().sequence(), 50);
  EXPECT_EQ(ada.link->last<wire::Survey>().routes()->size(), 1);
  const wire::Survey& refused = bob.link->last<wire::Survey>();
  EXPECT_EQ(refused.refusal(), Refusal::OffTheMap);
  EXPECT_GT(refused.reason()->size(), 0);
  EXPECT_EQ(refused.routes()->size(), 0);
  EXPECT_EQ(watcher.link->last<wire::Survey>().refusal(), Refusal::NotAPlayer);
}

TEST_F(QueriesTest, PreviewsInspectionAndTalkLeaveTheStateHashAlone) {
  const auto quiet = open(defense::SteadyLoad{200});
  const auto busy = open(defense::SteadyLoad{200});
  const JoinedClient still(*quiet, "Ada");
  const JoinedClient curious(*busy, "Ada");
  busy->inspect(curious.id, true);
  for (int i = 1; i <= 30; ++i) {
    const Cell cell{10 + (i / 3), 10 + (i % 12)};
    const game::Action build = build_at(cell);
    busy->preview(curious.id, preview_of(i, cell));
    ASSERT_TRUE(busy->post(curious.id, 2 * i, Chat{"here?"}));
    if (i % 10 == 0) {
      ASSERT_TRUE(quiet->post(still.id, i, build) && busy->post(curious.id, (2 * i) + 1, build));
    }
    update();
    run_jobs();
    ASSERT_EQ(games[0]->state_hash(), games[1]->state_hash()) << "tick " << i;
  }
  EXPECT_GT(curious.link->all<wire::Survey>().size(), 30);
  EXPECT_EQ(games[1]->entity_counts().structures, 3);
}

TEST_F(QueriesTest, AJobOutlivesItsMatchHarmlessly) {
  const auto room = open();
  const JoinedClient ada(*room, "Ada");
  room->preview(ada.id, preview_of(1, kInTheWay));
  update();
  room->close("");
  update();
  EXPECT_EQ(run_jobs(), 1);
  EXPECT_TRUE(ada.link->all<wire::Survey>().empty());
}

TEST_F(QueriesTest, DiagnosticsComeTwiceASecondWhileAskedForAndKeepToTheView) {
  const auto room = open();
  const JoinedClient ada(*room, "Ada");
  room->set_view(ada.id, {{1, 1}, {20, 20}});
  room->inspect(ada.id, true);
  update(kTicksPerSecond);
  room->inspect(ada.id, false);
  update(kTicksPerSecond);
  ASSERT_EQ(ada.link->all<wire::Diagnostics>().size(), 2);

  const wire::Diagnostics& shown = ada.link->last<wire::Diagnostics>();
  EXPECT_GT(shown.tick_ms(), 0);
  ASSERT_EQ(shown.stages()->size(), defense::Game::stage_names().size());
  EXPECT_EQ(shown.stages()->Get(0)->name()->str(), defense::Game::stage_names()[0]);
  EXPECT_GE(shown.navmesh()->size(), 2 * 4);
  for (const wire::Vec3* end : *shown.navmesh()) {
    EXPECT_LE(std::max(end->x(), end->z()), kPartitionM);
    EXPECT_NEAR(end->y(), 0, 0.5);
  }
}

TEST_F(QueriesTest, TheNavmeshThatIsShownIsBoundedWhateverTheView) {
  const auto room = open(defense::SteadyLoad{});
  const JoinedClient ada(*room, "Ada");
  for (int x = 1; x < 31; x += 2) {
    for (int z = 1; z < 31; z += 2) ASSERT_TRUE(room->post(ada.id, (31 * x) + z, build_at({x, z})));
  }
  update(kTicksPerSecond);
  const auto ends_shown = [&](stream::View view) {
    return defense::navmesh_lines(games[0]->routes().foot.mesh, view).size();
  };
  EXPECT_EQ(ends_shown({{-INFINITY, -1e38F}, {INFINITY, 1e38F}}), 2 * game::kMaxDebugLines);
  EXPECT_EQ(ends_shown({{NAN, 0}, {9, 9}}), 0);
  EXPECT_EQ(ends_shown({{9, 9}, {1, 1}}), 0);
}

TEST_F(QueriesTest, ASteadyLoadOffersNoWaveToCall) {
  const auto room = open(defense::SteadyLoad{1});
  const JoinedClient ada(*room, "Ada");
  update(2);
  EXPECT_EQ(ada.link->last<wire::Snapshot>().next_wave(), nullptr);
  EXPECT_EQ(ada.link->last<wire::Snapshot>().call_bonus(), -1);
}

TEST_F(QueriesTest, SnapshotsTellOfTheNextWaveItsBonusTheBossAndTheResult) {
  rules.goal = defense::Goal::survive;
  rules.duration_s = 12;
  rules.call_credits_per_s = 2;
  rules.enemies.push_back({.name = "giant", .health = 100, .boss = true});
  const auto giant = static_cast<KindId>(rules.enemies.size() - 1);
  rules.waves = {{.start_s = 10, .spread_s = 0.1F, .groups = {{giant, 3}}}};
  const auto room = open();
  const JoinedClient ada(*room, "Ada");
  const auto latest = [&] { return &ada.link->last<wire::Snapshot>(); };
  ASSERT_TRUE(room->post(ada.id, 1, build_at({2, 2})));
  update(2);
  EXPECT_EQ(latest()->next_wave()->Get(0)->count(), 3);
  EXPECT_EQ(latest()->next_wave_tick(), 300);
  EXPECT_EQ(latest()->call_bonus(), -1);

  ASSERT_TRUE(room->post(ada.id, 2, game::Start{}));
  update(2);
  EXPECT_EQ(latest()->call_bonus(), 19);
  EXPECT_EQ(latest()->boss_health(), 0);
  ASSERT_TRUE(room->post(ada.id, 3, defense::to_action(defense::CallWave{})));
  update(10);
  EXPECT_EQ(ada.link->last<wire::Notice>().kind(), wire::NoticeKind::WaveCalled);
  EXPECT_EQ(latest()->next_wave(), nullptr);
  EXPECT_EQ(latest()->boss_health(), 1);
  EXPECT_EQ(latest()->figures(), nullptr);

  update(2 * kTicksPerSecond);
  ASSERT_EQ(latest()->phase(), wire::Phase::Won);
  EXPECT_EQ(latest()->figures()->Get(0)->built(), 1);
  EXPECT_EQ(latest()->figures()->Get(0)->spent(), rules.structures[0].cost);
}

}  // namespace
}  // namespace redoubt::match
