#include <map>
#include <set>

#include "server/bench/density.hpp"
#include "server/games/defense/crowd/steering.hpp"
#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

Rules soldiers_only() {
  Rules rules = test_rules();
  rules.enemies.resize(1);
  return rules;
}

TEST(Horde, TwoThousandPassAGapOfOneCellWithNoneStalledForTenSeconds) {
  Rules rules = soldiers_only();
  rules.waves = {wave_of(kSoldier, 2000, 10)};
  TestGame test(setup_of(rules));
  test.wall_off(24, 15, 1);
  test.order(Start{});

  // To be stalled is to stay within a soldier's width of one spot.
  struct Spot {
    Vec2 at;
    Tick since;
  };
  std::map<EntityId, Spot> spots;
  Tick longest_stall = 0;
  while (test.state().totals.arrivals < 2000 && test.state().progress.tick < to_ticks(600)) {
    test.run(5);
    const Tick now = test.state().progress.tick;
    for (const Soldier& soldier : test.soldiers()) {
      const Spot here{flat(soldier.position), now};
      Spot& spot = spots.try_emplace(soldier.id, here).first->second;
      if (distance(spot.at, here.at) > 2 * kSoldierRadiusM) spot = here;
      longest_stall = std::max(longest_stall, now - spot.since);
    }
  }
  EXPECT_EQ(test.state().totals.arrivals, 2000);
  EXPECT_LT(longest_stall, to_ticks(10));
}

TEST(Horde, RoundsACornerOnABroadFront) {
  Rules rules = soldiers_only();
  rules.waves = {wave_of(kSoldier, 2000, 30)};
  TestGame test(setup_of(rules));
  test.wall_off(24, 0, 8);
  test.order(Start{});
  // Hugging the corner, they would take 166 s.
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 2000; }, 120));
}

TEST(Horde, AJamDoesNotPackWithoutLimit) {
  Rules rules = soldiers_only();
  rules.waves = {wave_of(kSoldier, 3000, 10)};
  TestGame test(setup_of(rules));
  test.wall_off(24, 15, 1);
  test.order(Start{});
  test.run(to_ticks(40));
  std::map<Cell, int> counts;
  int most = 0;
  for (const Soldier& soldier : test.soldiers())
    most = std::max(most, ++counts[cell_at(flat(soldier.position))]);
  EXPECT_GT(most, 4);
  EXPECT_LE(most, 32) << "in four square metres";
}

TEST(Horde, ACrowdInTheOpenIsAsThickAtTheCornerOfATileAsBesideIt) {
  const auto level = level_of(terrain::flat_ground({160, 160}), {150, 120}, {{4, 4}}).value();
  TestGame test(setup_of(soldiers_only(), level));
  test.edit([&](State& state) {
    for (int i = 0; i < 100 * 100; ++i)
      add_soldier(state, *level, Vec2{20, 20} + centre_of({i % 100, i / 100}) * 0.3F);
  });
  test.run(to_ticks(8));
  const auto count_near = [&](Vec2 point) {
    return std::ranges::count_if(test.soldiers(), [&](const Soldier& soldier) {
      return distance(flat(soldier.position), point) < 4;
    });
  };
  EXPECT_GT(count_near({54, 54}), 60);
  EXPECT_NEAR(count_near({64, 64}), count_near({54, 54}), 25);
}

TEST(Horde, ASoldierPressesOnInALooseJamAndNotInATightOne) {
  const auto onward_mps = [](float crowding) {
    return next_velocity({}, {1, 0}, 4, kSidleShare, {.crowding = crowding / kWeightScale}).x;
  };
  EXPECT_GT(onward_mps(kJammedCrowding - 1), 0.05);
  EXPECT_EQ(onward_mps(kJammedCrowding + 0.01F), 0);
}

TEST(Horde, SoldiersOnOneSpotInACornerComeApartAndArrive) {
  TestGame test(setup_of(soldiers_only()));
  test.wall_off(24, 15, 1);
  test.edit([](State& state) {
    for (int i = 0; i < 20; ++i) add_soldier(state, *open_field(), {47.4F, 0.6F});
  });
  test.order(Start{});
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 20; }, 60));
}

TEST(Horde, ADeepJamDoesNotCrushItsFrontOrCrossAWall) {
  Rules rules = soldiers_only();
  rules.waves = {wave_of(kSoldier, 5000, 10)};
  terrain::Terrain lane = terrain::flat_ground({128, 12});
  lane.blocks = {{{100, 0, 0}, {102, 3, 5}}, {{100, 0, 7}, {102, 3, 12}}};
  TestGame test(setup_of(rules, level_of(lane, {120, 6}, {{70, 6}}).value()));
  test.order(Start{});
  test.run(to_ticks(120));

  EXPECT_GT(test.state().horde.size(), 4000);
  EXPECT_LT(bench::density_of(test.state().horde).most_per_m2, 9);
  for (const Soldier& soldier : test.soldiers()) {
    const Vec3 at = soldier.position;
    ASSERT_FALSE(at.x > 100 && at.x < 102 && std::abs(at.z - 6) > 1);
  }
}

TEST(Horde, AmongMoreHullsThanOneGroupHoldsNobodyStaysInsideAny) {
  Rules rules = soldiers_only();
  rules.enemies[0].speed_mps = 0;
  TestGame test(setup_of(rules));
  test.edit([](State& state) {
    for (int i = 0; i < 100; ++i) {
      const Vec2 at = centre_of({17 + (i % 10), 2 + (i / 10)}) * 1.25F - Vec2{8, 0};
      state.bodies.add(
          {.id = state.ids.take(), .shape = shape::heavy_ball, .position = at_height(at, 0.5F)},
          {.role = Role::ball});
      add_soldier(state, *open_field(), at + Vec2{0.2F, 0.1F});
    }
  });
  test.run(10);
  for (const Soldier& soldier : test.soldiers()) {
    for (const physics::Body& body : test.state().bodies.rigid)
      ASSERT_GT(distance(flat(soldier.position), flat(body.position)), 0.7F);
  }
}

TEST(Horde, NobodyIsLostOrDoubledThroughBordersBlastsAndLandings) {
  Rules rules = test_rules();
  rules.waves = {wave_of(kSoldier, 1500, 15), wave_of(kTank, 6, 15)};
  const terrain::Terrain hills = terrain::generate_terrain({.size_m = {128, 128}});
  TestGame test(setup_of(rules, level_of(hills, {115, 115}, {{11, 11}, {11, 64}}).value()));
  for (const Cell cell : {Cell{14, 20}, Cell{28, 36}, Cell{36, 28}, Cell{44, 50}})
    test.order(Build{kCannon, cell});
  test.order(Build{kGun, {40, 44}});
  test.order(Start{});

  std::size_t most_thrown = 0;
  const Totals& totals = test.state().totals;
  for (Tick tick = 0; tick < to_ticks(100); ++tick) {
    test.run(1);
    std::set<EntityId> ids;
    for (const Soldier& soldier : test.soldiers()) ASSERT_TRUE(ids.insert(soldier.id).second);
    for (const physics::Body& body : test.state().bodies.rigid)
      ASSERT_TRUE(ids.insert(body.id).second);
    ASSERT_EQ(totals.spawned,
              test.game.entity_counts().enemies + totals.kills + totals.arrivals + totals.strays);
    most_thrown = std::max(most_thrown, test.count(Role::thrown_soldier));
  }
  EXPECT_EQ(totals.kills + totals.arrivals, 1506);
  EXPECT_GT(totals.kills, 50);
  EXPECT_GT(most_thrown, 10);
}

TEST(Horde, SoldiersOnEitherSideOfABorderPushEachOtherAsInland) {
  const auto gap_after_a_second = [](float z) {
    Rules rules = soldiers_only();
    rules.enemies[0].speed_mps = 0;
    TestGame test(setup_of(rules));
    test.edit([&](State& state) {
      for (const float dz : {-0.125F, 0.125F}) add_soldier(state, *open_field(), {32 + dz, z + dz});
    });
    test.run(kTicksPerSecond);
    return glm::distance(test.soldiers()[0].position, test.soldiers()[1].position);
  };
  EXPECT_GT(gap_after_a_second(16), 0.7);
  EXPECT_NEAR(gap_after_a_second(32), gap_after_a_second(16), 0.01);
}

TEST(Horde, ShutInByAWreckItBreaksThrough) {
  Rules rules = test_rules();
  rules.enemies[kTank].gait = Gait::foot;
  rules.waves = {wave_of(kSoldier, 20)};
  terrain::Terrain terrain = terrain::flat_ground({96, 64});
  // The wreck is too wide for the gap, so it cannot be pushed through.
  terrain.blocks = {{{48, 0, 0}, {50, 3, 32}}, {{48, 0, 34}, {50, 3, 64}}};
  TestGame test(setup_of(rules, level_of(terrain, kBase, {kSpawn}).value()));
  test.edit([](State& state) { add_wreck(state, {47, 33}, 100); });
  test.order(Start{});

  EXPECT_TRUE(test.run_until([&] { return test.count(Role::wreck) == 0; }, 40));
  EXPECT_EQ(test.state().totals.arrivals, 0);
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 20; }, 30));
}

TEST(Horde, WalledInBehindTheRouteItStrikesItsWayOut) {
  Rules rules = test_rules();
  rules.structures[kWall].health = 20;
  TestGame test(setup_of(rules));
  test.order(Start{});
  test.edit([](State& state) { add_soldier(state, *open_field(), centre_of({20, 5})); });
  std::vector<Command> ring;
  for (const Cell cell : {Cell{19, 5}, Cell{21, 5}, Cell{20, 4}, Cell{20, 6}})
    ring.push_back({0, 0, Build{kWall, cell}});
  test.order_all(ring);
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 1; }, 40));
  EXPECT_EQ(test.state().structures.list.size(), 3);
}

TEST(Horde, PushesABodyAndGoesRoundIt) {
  Rules rules = soldiers_only();
  rules.waves = {wave_of(kSoldier, 100)};
  TestGame test(setup_of(rules));
  test.edit([](State& state) {
    state.bodies.add({.id = state.ids.take(), .shape = shape::crate, .position = {30, 0.5F, 33}},
                     {});
  });
  test.order(Start{});
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 100; }, 40));
  EXPECT_GT(test.state().bodies.rigid.front().position.x, 31);
}

TEST(Horde, IsPushedAsideByAMovingBody) {
  Rules rules = soldiers_only();
  rules.enemies[0].speed_mps = 0;
  TestGame test(setup_of(rules));
  test.edit([](State& state) {
    add_soldier(state, *open_field(), {40, 20.2F});
    state.bodies.add({.id = state.ids.take(),
                      .shape = shape::heavy_ball,
                      .position = {38, 0.5F, 20},
                      .velocity = {8, 0, 0}},
                     {.role = Role::ball});
  });
  test.run(kTicksPerSecond);
  EXPECT_GT(distance(flat(test.soldiers().front().position), {40, 20.2F}), 0.5);
}

TEST(SmallHorde, SoldiersPushEachOtherApartAcrossTheBorderOfAPartition) {
  const auto gap_after_a_second = [](int others) {
    TestGame test(setup_of(test_rules()));
    test.edit([&](State& state) {
      add_soldier(state, *open_field(), {20, 31.95F});
      add_soldier(state, *open_field(), {20, 32.05F});
      for (int i = 0; i < others; ++i) {
        add_soldier(state, *open_field(), Vec2{40, 2} + centre_of({i % 30, i / 30}) * 0.5F);
      }
    });
    test.run(kTicksPerSecond);
    std::vector<Soldier> all = test.soldiers();
    std::ranges::sort(all, {}, &Soldier::id);
    return all[1].position.z - all[0].position.z;
  };
  EXPECT_GT(gap_after_a_second(0), 0.4F);
  EXPECT_NEAR(gap_after_a_second(0), gap_after_a_second(600), 0.15F) << "a large horde differs";
}

}  // namespace
}  // namespace redoubt::defense
