// However large a wave is, a match holds a bounded number of things, and the rest wait their turn.
#include "server/games/defense/limits.hpp"

#include <map>
#include <set>

#include "server/bench/density.hpp"
#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

Rules rules_with(std::vector<Wave> waves) {
  Rules rules = test_rules();
  rules.goal = Goal::clear;
  rules.base_health = 1e6;
  rules.enemies[kSoldier].speed_mps = rules.enemies[kTank].speed_mps = 12;
  rules.enemies.push_back({.name = "flyer", .gait = Gait::flyer, .health = 50, .speed_mps = 12});
  rules.waves = std::move(waves);
  return rules;
}

std::shared_ptr<const Level> short_field() {
  static const auto level = level_of(terrain::flat_ground({40, 32}), {30, 16}, {{9, 16}}).value();
  return level;
}

// The most bodies that are within a vehicle's length of any one.
std::ptrdiff_t thickest_pile(const Bodies& bodies) {
  std::ptrdiff_t most = 0;
  for (const physics::Body& body : bodies.rigid) {
    most = std::max(most, std::ranges::count_if(bodies.rigid, [&](const physics::Body& other) {
                      return glm::distance(body.position, other.position) < 2 * kVehicleHalfM.z;
                    }));
  }
  return most;
}

TEST(LargeWave, OfFlyersOrVehiclesDoesNotEnterOnTopOfItself) {
  for (const Wave& wave : {wave_of(kFlyer, 60'000), wave_of(kTank, 100'000)}) {
    TestGame test(setup_of(rules_with({wave})));
    test.order(Start{});
    for (int tick = 0; tick < 60; ++tick) {
      ASSERT_LE(thickest_pile(test.state().bodies), 10);
      test.run(1);
    }
    EXPECT_GT(test.state().totals.spawned, 5);
  }
}

TEST(LargeWave, OfSoldiersEntersByOneSpawnOnlySoFast) {
  TestGame test(setup_of(rules_with({wave_of(kSoldier, 2'000'000, 0.1F)})));
  test.order(Start{});
  ASSERT_EQ(test.state().horde.size(), kMaxSoldiersAtSpawn);
  test.run(kTicksPerSecond);
  EXPECT_GT(test.state().horde.size(), kMaxSoldiersAtSpawn);
}

TEST(LargeWave, EntersOnTimeBehindItsSpawnAndOnItsSideOfAWallWithoutPilingUp) {
  constexpr Vec2 kAt{120, 100};
  constexpr float kWallZ = 130;
  Rules rules = rules_with({wave_of(kSoldier, 20'000, 2)});
  rules.enemies[kSoldier].speed_mps = 0.1F;
  terrain::Terrain terrain = terrain::flat_ground({192, 160});
  terrain.blocks = {{{0, 0, kWallZ}, {150, 3, kWallZ + 2}}};
  TestGame test(setup_of(rules, level_of(terrain, {180, 100}, {kAt}).value()));
  test.order(Start{});
  for (Tick tick = 1; tick < to_ticks(2); ++tick) {
    test.run(1);
    ASSERT_TRUE(test.state().progress.backlog.is_empty());
  }

  EXPECT_EQ(test.state().horde.size(), 20'000);
  EXPECT_LT(bench::density_of(test.state().horde).mean_per_m2, 4);
  for (const Soldier& soldier : test.soldiers()) {
    ASSERT_LT(soldier.position.x, kAt.x + 10);
    ASSERT_LT(soldier.position.z, kWallZ);
  }
}

TEST(LargeWave, AllAtOnceBySpawnsThatShareTheirGroundDoesNotPileUp) {
  const auto level = level_of(terrain::flat_ground({256, 256}), {240, 128},
                              {{150, 104}, {150, 116}, {150, 128}, {150, 140}, {150, 152}});
  TestGame test(setup_of(rules_with({wave_of(kSoldier, 14'000, 0)}), level.value()));
  test.order(Start{});
  EXPECT_EQ(test.state().horde.size(), 14'000);
  EXPECT_LT(bench::density_of(test.state().horde).mean_per_m2, 3.5);
  EXPECT_LT(bench::density_of(test.state().horde).most_per_m2, 13);
}

TEST(LargeWave, ThatFindsOneSpawnFullEntersByTheOtherWithNoTwoOnOneSpot) {
  constexpr Vec2 kDeadEnd{2, 2};
  terrain::Terrain terrain = terrain::flat_ground({96, 64});
  terrain.blocks = {{{0, 0, 4}, {40, 3, 8}}};
  const auto level = level_of(terrain, {90, 30}, {kDeadEnd, {30, 40}}).value();
  TestGame test(setup_of(rules_with({wave_of(kSoldier, 200, 0)}), level));
  test.edit([&](State& state) {
    for (std::size_t i = 0; i < kMaxSoldiersAtSpawn; ++i) add_soldier(state, *level, kDeadEnd);
  });
  test.order(Start{});

  std::set<std::pair<float, float>> spots;
  std::size_t by_the_other = 0;
  for (const Soldier& soldier : test.soldiers()) {
    if (soldier.position.z < 8) continue;
    spots.emplace(soldier.position.x, soldier.position.z);
    ++by_the_other;
  }
  EXPECT_EQ(test.state().horde.size(), kMaxSoldiersAtSpawn + 200);
  EXPECT_GT(by_the_other, 150);
  EXPECT_EQ(spots.size(), by_the_other);
}

TEST(LargeWave, EntersWholeWithEachWavesHealthBeforeTheMatchIsWon) {
  Wave second = wave_of(kTank, 30);
  second.start_s = 0.5F;
  second.health_scale = 2;
  TestGame test(
      setup_of(rules_with({{.groups = {{kSoldier, 33}, {kTank, 41}, {kFlyer, 700}}}, second}),
               short_field()));
  test.order(Start{});
  std::map<float, std::set<EntityId>> by_health;
  const auto note_enemies = [&] {
    const State& state = test.state();
    for (const Soldier& soldier : test.soldiers()) by_health[soldier.max_health].insert(soldier.id);
    for (std::size_t row = 0; row < state.bodies.size(); ++row) {
      const Actor& actor = state.bodies.actors[row];
      if (actor.role == Role::vehicle)
        by_health[actor.max_health].insert(state.bodies.rigid[row].id);
    }
    return state.progress.over();
  };
  ASSERT_FALSE(test.run_until(note_enemies, 2));
  EXPECT_LT(test.state().totals.spawned, 33 + 41 + 700 + 30);
  ASSERT_TRUE(test.run_until(note_enemies, 300));
  EXPECT_EQ(test.state().progress.phase, Phase::won);
  EXPECT_EQ(by_health[20].size(), 33);
  EXPECT_EQ(by_health[100].size(), 41);
  EXPECT_EQ(by_health[50].size(), 700);
  EXPECT_EQ(by_health[200].size(), 30);
}

TEST(LargeWave, ThatWaitsIsKeptByACheckpointAndPutsOffACallForTheNext) {
  Wave next = wave_of(kSoldier, 1);
  next.start_s = 1000;
  const auto setup = setup_of(rules_with({wave_of(kTank, 40, 0.1F), next}), short_field());
  TestGame test(setup);
  test.order(Start{});
  test.run(kTicksPerSecond);
  EXPECT_EQ(test.order(CallWave{}).refusal, Refusal::no_wave_to_call);

  TestGame copy(setup);
  ASSERT_TRUE(copy.game.restore(decode_checkpoint(encode(test.game.save())).value()));
  for (TestGame* each : {&test, &copy}) {
    ASSERT_TRUE(each->run_until([&] { return each->state().totals.spawned == 40; }, 120));
    EXPECT_EQ(each->order(CallWave{}).refusal, Refusal::none);
  }
  EXPECT_EQ(copy.game.state_hash(), test.game.state_hash());
}

TEST(LargeWave, OfVehiclesHoldsUpNoSoldierOrFlyer) {
  Wave later{.groups = {{kSoldier, 200}, {kFlyer, 3}}};
  later.start_s = 1;
  Rules rules = rules_with({wave_of(kTank, 150, 0.1F), later});
  rules.enemies[kTank].speed_mps = 0.5F;
  rules.enemies[kSoldier].speed_mps = 1;
  TestGame test(setup_of(rules));
  test.order(Start{});
  test.run(to_ticks(2));
  const Backlog& backlog = test.state().progress.backlog;
  EXPECT_GT(backlog.vehicle, 100);
  EXPECT_EQ(test.state().totals.spawned, 150 - backlog.vehicle + 200 + 3);
}

TEST(LargeWave, IsNotHeldUpByVehiclesThatHaveNoLane) {
  terrain::Terrain terrain = terrain::flat_ground({40, 32});
  terrain.blocks = {{{18, -1, 0}, {20, 3, 15}}, {{18, -1, 17.5F}, {20, 3, 32}}};
  TestGame test(setup_of(rules_with({{.groups = {{kTank, 50}, {kSoldier, 9}}}}),
                         level_of(std::move(terrain), {30, 16}, {{9, 16}}).value()));
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().progress.over(); }, 30));
  EXPECT_EQ(test.state().totals.spawned, 9);
}

// All in one place, as in a checkpoint from before there were limits. Every pair of them would take
// gigabytes.
TEST(BodyLimit, ACheckpointOverItPlaysOnAndWavesWaitUntilThereIsRoom) {
  constexpr std::size_t kWrecks = kMaxVehiclesAndWrecks + 2000;
  TestGame test(setup_of(rules_with({wave_of(kFlyer, 5, 0.1F)})));
  test.edit([](State& state) {
    for (std::size_t i = 0; i < kWrecks; ++i) add_wreck(state, {50, 10}, 100);
  });
  test.order(Start{});
  test.run(3);
  EXPECT_EQ(test.count(Role::wreck), kWrecks);
  EXPECT_EQ(test.state().totals.spawned, 0);
  test.edit([](State& state) {
    while (state.bodies.size() > kMaxVehiclesAndWrecks - 2) state.bodies.remove(0);
  });
  test.run(2);
  EXPECT_EQ(test.state().totals.spawned, 2);
}

TEST(BodyLimit, ASteadyLoadReplacesNoVehicleWhileWrecksFillIt) {
  auto setup = setup_of(test_rules());
  setup.load = {.vehicles = 10};
  TestGame test(setup);
  test.edit([](State& state) {
    state.bodies = {};
    for (std::size_t i = 0; i < kMaxVehiclesAndWrecks + 7; ++i) add_wreck(state, {50, 10}, 100);
  });
  test.run(1);
  EXPECT_EQ(test.count(Role::vehicle), 3);
}

TEST(BodyLimit, CannonsHoldTheirFireWhileTooManyShellsAreInTheAir) {
  Rules rules = rules_with({wave_of(kSoldier, 1)});
  rules.enemies[kSoldier] = {.health = 1e6, .speed_mps = 0.1F};
  rules.structures[kCannon].reload_s = 0.03F;
  rules.structures[kCannon].blast_speed_mps = 0;
  rules.structures[kCannon].range_m = 64;
  TestGame test(setup_of(rules));
  std::vector<Command> builds;
  builds.reserve(200);
  for (int i = 0; i < 200; ++i) builds.push_back({0, 0, Build{kCannon, {12 + (i / 10), i % 10}}});
  test.order_all(builds);
  test.order(Start{});
  std::size_t most = 0;
  for (Tick tick = 0; tick < to_ticks(3); ++tick) {
    test.run(1);
    most = std::max(most, test.count(Role::shell));
  }
  EXPECT_EQ(most, kMaxShells);
  EXPECT_GT(test.state().totals.shots, kMaxShells);
}

TEST(EnemyLimit, EndlessWavesWaitWhileTheFieldIsFull) {
  Rules rules = rules_with({wave_of(kSoldier, kMaxEnemies, 0.1F)});
  rules.goal = Goal::endless;
  rules.repeat_gap_s = 5;
  TestGame test(setup_of(rules));
  // By the tally, the first wave is on the field but for three that were killed.
  test.edit([](State& state) { state.totals = {.spawned = kMaxEnemies, .kills = 3}; });
  test.order(Start{});
  test.run(to_ticks(6));
  EXPECT_EQ(test.state().horde.size(), 3);
}

}  // namespace
}  // namespace redoubt::defense
