#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

Rules with_wave(const Wave& wave) {
  Rules rules = test_rules();
  rules.waves = {wave};
  return rules;
}

TEST(Battle, NothingEntersUntilAPlayerStarts) {
  TestGame test(setup_of(with_wave(wave_of(kSoldier, 30))));
  test.run(100);
  EXPECT_EQ(test.state().totals.spawned, 0);
  test.order(Start{});
  test.run(kTicksPerSecond);
  EXPECT_EQ(test.state().totals.spawned, 30);
  EXPECT_EQ(test.state().progress.wave, 1);
}

TEST(Battle, AKillPaysTheOwnerOfTheTower) {
  TestGame test(setup_of(with_wave(wave_of(kSoldier, 5))));
  test.order(Build{kGun, {24, 18}}, 1);
  test.order(Start{});
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.kills == 5; }, 20));
  EXPECT_EQ(test.state().totals.shots, 10);
  EXPECT_EQ(test.state().players.seats[1].credits, 100'000 - 60 + (5 * 2));
  EXPECT_EQ(test.state().players.seats[0].kills, 0);
}

TEST(Battle, TheMatchIsWonWhenTheTimeIsUpAndLostWhenTheBaseFalls) {
  for (const auto& [base_health, phase] :
       {std::pair(11.0F, Phase::won), std::pair(10.0F, Phase::lost)}) {
    Rules rules = with_wave(wave_of(kSoldier, 10));
    rules.duration_s = 40;
    rules.base_health = base_health;
    TestGame test(setup_of(rules));
    test.order(Start{});
    ASSERT_TRUE(test.run_until([&] { return test.state().progress.over(); }, 40));
    EXPECT_EQ(test.state().progress.phase, phase);
    EXPECT_EQ(test.order(Build{kGun, {24, 18}}).refusal, Refusal::match_over);
  }
}

TEST(Battle, AShellLandsOnAMarchingCrowdAndItsSurvivorsFlyLandAndMarchOn) {
  TestGame test(setup_of(with_wave(wave_of(kSoldier, 12, 0.1F))));
  const EntityId cannon = test.order(Build{kCannon, {24, 10}}).structure;
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().totals.blasts == 1; }, 20));
  EXPECT_GE(test.count(Role::thrown_soldier), 3);
  test.order(Sell{cannon});
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 12; }, 40));
}

TEST(Battle, TanksDriveThroughAWindingLaneOverHillsToTheBase) {
  const terrain::Terrain hills = terrain::generate_terrain({.size_m = {96, 64}, .relief_m = 5});
  TestGame test(
      setup_of(with_wave(wave_of(kTank, 12, 12)), level_of(hills, kBase, {kSpawn}).value()));
  test.wall_off(15, 3, 2);
  test.wall_off(18, 26, 2);
  test.wall_off(30, 8, 2);
  test.order(Start{});
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 12; }, 150))
      << test.state().totals.arrivals << " arrived, " << test.state().totals.strays << " strayed";
}

TEST(Battle, ATankShootsDownWhatItPasses) {
  Rules rules = with_wave(wave_of(kTank, 1));
  rules.structures[kWall].health = 100;
  TestGame test(setup_of(rules));
  test.order(Build{kWall, {24, 18}});
  test.order(Start{});
  EXPECT_TRUE(test.run_until([&] { return test.state().structures.list.empty(); }, 20));
}

TEST(Battle, ADeadTankIsAWreckThatCarvesTheNavmeshOnceAtRestAndThenExpires) {
  Rules rules = with_wave(wave_of(kTank, 1));
  rules.wreck_lifetime_s = 10;
  TestGame test(setup_of(rules));
  test.order(Build{kGun, {24, 20}});
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.count(Role::wreck) == 1; }, 20));
  EXPECT_EQ(test.state().totals.shots, 20) << "armour halves each hit";

  const nav::Mesh& mesh = test.game.routes().foot.mesh;
  test.run(to_ticks(5));
  const Vec3 spot = at_height(flat(test.state().bodies.rigid.front().position), 0);
  EXPECT_TRUE(mesh.polygon(mesh.locate(spot).value().ref).rubble);
  test.run(to_ticks(6));
  EXPECT_EQ(test.count(Role::wreck), 0);
  EXPECT_FALSE(mesh.polygon(mesh.locate(spot).value().ref).rubble);
}

TEST(Level, AMapThatCannotBePlayedIsRefusedAtTheLineToBlame) {
  terrain::Terrain terrain = terrain::flat_ground({96, 64});
  terrain.blocks = {{{40, 0, 0}, {60, 3, 64}}};
  const auto error = [&](Vec2 base) { return level_of(terrain, base, {kSpawn}).error(); };
  EXPECT_EQ(error(kBase).place, "trial.toml:2");
  EXPECT_EQ(error(kBase).cause, "no route leads from this spawn to the base");
  EXPECT_EQ(error({50, 30}).place, "trial.toml:1");
  EXPECT_EQ(error({50, 30}).cause, "the base is not on walkable ground");
  terrain.blocks = {{{0, 0, 0}, {96, 3, 64}}};
  EXPECT_EQ(error(kBase).cause, "the map has no walkable ground");
}

}  // namespace
}  // namespace redoubt::defense
