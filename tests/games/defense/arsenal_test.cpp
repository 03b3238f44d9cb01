// Upgrades, priorities, and what each weapon does to each enemy.
#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

constexpr KindId kFlak = 3;
constexpr KindId kFlame = 4;
constexpr KindId kFrost = 5;
constexpr KindId kBetterGun = 6;

Rules arsenal(std::vector<Wave> waves = {}) {
  Rules rules = test_rules();
  rules.enemies.push_back({.name = "flyer", .gait = Gait::flyer, .health = 50, .speed_mps = 5});
  StructureKind flak = rules.structures[kGun];
  flak.targets = Targets::air;
  StructureKind better_gun = rules.structures[kGun];
  better_gun.cost = 40;
  better_gun.damage = 20;
  better_gun.level = 1;
  better_gun.paid_before = 60;
  rules.structures[kGun].upgrades = {kBetterGun};
  rules.structures.insert(
      rules.structures.end(),
      {flak,
       {.weapon = Weapon::flame, .damage = 5, .range_m = 8, .blast_radius_m = 2},
       {.weapon = Weapon::frost, .range_m = 10, .slow = 0.5F},
       better_gun});
  rules.waves = std::move(waves);
  return rules;
}

TEST(Upgrade, IsPaidForByTheOwnerChangesTheWeaponAndCountsInARefund) {
  TestGame test(setup_of(arsenal({wave_of(kSoldier, 3)})));
  EXPECT_EQ(test.order(Build{kBetterGun, {24, 18}}).refusal, Refusal::unknown_kind);
  const EntityId gun = test.order(Build{kGun, {24, 18}}).structure;
  EXPECT_EQ(test.order(Upgrade{gun}, 1).refusal, Refusal::not_the_owner);
  EXPECT_EQ(test.order(Upgrade{gun}).refusal, Refusal::none);
  EXPECT_EQ(test.order(Upgrade{gun}).refusal, Refusal::fully_upgraded);
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().totals.kills == 3; }, 20));
  EXPECT_EQ(test.state().totals.shots, 3);
  test.order(Sell{gun});
  EXPECT_EQ(test.state().players.seats[0].credits, 100'000 - 100 + (3 * 2) + 50);
}

TEST(Priority, PicksWhichEnemyIsShot) {
  const auto health_of_the_one_hit = [](Priority priority) {
    Rules rules = arsenal();
    rules.enemies[kSoldier].speed_mps = 0;
    TestGame test(setup_of(rules));
    test.order(SetPriority{test.order(Build{kGun, {24, 16}}).structure, priority});
    test.edit([](State& state) {
      add_soldier(state, *open_field(), {49, 36}, 200);
      add_soldier(state, *open_field(), {60, 33}, 300);
      add_soldier(state, *open_field(), {40, 33}, 400);
      add_soldier(state, *open_field(), {49, 25}, 100);
    });
    test.run(2);
    test.order(Start{});
    EXPECT_TRUE(test.run_until([&] { return test.state().totals.shots == 1; }, 1));
    for (const Soldier& soldier : test.soldiers()) {
      if (soldier.health < soldier.max_health) return soldier.max_health;
    }
    return 0.0F;
  };
  EXPECT_EQ(health_of_the_one_hit(Priority::nearest), 200);
  EXPECT_EQ(health_of_the_one_hit(Priority::first), 300);
  EXPECT_EQ(health_of_the_one_hit(Priority::strongest), 400);
  EXPECT_EQ(health_of_the_one_hit(Priority::weakest), 100);
}

TEST(Flyer, CrossesWallsAndCliffsUnharmedByGroundWeapons) {
  terrain::Terrain terrain = terrain::flat_ground({96, 64});
  terrain.blocks = {{{40, 0, 10}, {44, 14, 64}}};
  TestGame test(
      setup_of(arsenal({wave_of(kFlyer, 6, 3)}), level_of(terrain, kBase, {kSpawn}).value()));
  test.order(Build{kGun, {30, 18}});
  test.order(Start{});
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 6; }, 35));
  EXPECT_EQ(test.state().totals.shots, 0);
}

TEST(Flyer, IsShotDownByFlakWhichLetsSoldiersPass) {
  TestGame test(setup_of(arsenal({wave_of(kFlyer, 1), wave_of(kSoldier, 1)})));
  test.order(Build{kFlak, {24, 18}});
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 1; }, 30));
  EXPECT_EQ(test.state().totals.shots, 5);
  ASSERT_EQ(test.count(Role::wreck), 1);
  EXPECT_LT(test.state().bodies.rigid.front().position.y, 1.5);
}

TEST(Flame, BurnsACrowdWithEachShotAndThrowsNobody) {
  TestGame test(setup_of(arsenal({wave_of(kSoldier, 40, 0.1F)})));
  test.order(Build{kFlame, {12, 18}});
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().totals.shots == 2; }, 20));
  EXPECT_GT(
      std::ranges::count_if(test.soldiers(), [](const Soldier& each) { return each.health < 20; }),
      4);
  EXPECT_EQ(test.state().bodies.size(), 0);
}

TEST(Frost, HalvesTheSpeedOfSoldiersAndTanksInRangeAndDoesNotAddUp) {
  for (const KindId kind : {kSoldier, kTank}) {
    Rules rules = arsenal({wave_of(kind, 1)});
    rules.enemies[kTank].damage = 0;
    const auto seconds_to_arrive = [&](const std::vector<Cell>& frosts) {
      TestGame test(setup_of(rules));
      for (const Cell cell : frosts) test.order(Build{kFrost, cell});
      test.order(Start{});
      EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 1; }, 60));
      return static_cast<float>(test.state().progress.elapsed) * kTickSeconds;
    };
    // Each covers about 16 m of the way. If they added up, the delay would be three times as long.
    const float delay_s = seconds_to_arrive({{24, 13}, {24, 19}}) - seconds_to_arrive({});
    EXPECT_NEAR(delay_s / (16 / rules.enemies[kind].speed_mps), 1.2, 0.4);
  }
}

}  // namespace
}  // namespace redoubt::defense
