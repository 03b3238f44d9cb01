#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

Rules with_wave(const Wave& wave) {
  Rules rules = trial_rules();
  rules.waves = {wave};
  return rules;
}

TEST(Battle, NothingEntersUntilAPlayerStarts) {
  Trial trial(setup_of(with_wave(wave_of(kSoldier, 30))));
  trial.run(100);
  EXPECT_EQ(trial.state().tally.spawned, 0);
  trial.order(Start{});
  trial.run(kTicksPerSecond);
  EXPECT_EQ(trial.state().tally.spawned, 30);
  EXPECT_EQ(trial.state().progress.wave, 1);
}

TEST(Battle, AKillPaysTheOwnerOfTheTower) {
  Trial trial(setup_of(with_wave(wave_of(kSoldier, 5))));
  trial.order(Build{kGun, {24, 18}}, 1);
  trial.order(Start{});
  EXPECT_TRUE(trial.run_until([&] { return trial.state().tally.kills == 5; }, 20));
  EXPECT_EQ(trial.state().tally.shots, 10);
  EXPECT_EQ(trial.state().players.seats[1].credits, 100'000 - 60 + (5 * 2));
  EXPECT_EQ(trial.state().players.seats[0].kills, 0);
}

TEST(Battle, TheMatchIsWonWhenTheTimeIsUpAndLostWhenTheBaseFalls) {
  for (const auto& [base_health, phase] :
       {std::pair(11.0F, Phase::won), std::pair(10.0F, Phase::lost)}) {
    Rules rules = with_wave(wave_of(kSoldier, 10));
    rules.duration_s = 40;
    rules.base_health = base_health;
    Trial trial(setup_of(rules));
    trial.order(Start{});
    ASSERT_TRUE(trial.run_until([&] { return trial.state().progress.over(); }, 40));
    EXPECT_EQ(trial.state().progress.phase, phase);
    EXPECT_EQ(trial.order(Build{kGun, {24, 18}}).refusal, Refusal::match_over);
  }
}

TEST(Battle, AShellLandsOnAMarchingCrowdAndItsSurvivorsFlyLandAndMarchOn) {
  Trial trial(setup_of(with_wave(wave_of(kSoldier, 12, 0.1F))));
  const EntityId cannon = trial.order(Build{kCannon, {24, 10}}).structure;
  trial.order(Start{});
  ASSERT_TRUE(trial.run_until([&] { return trial.state().tally.blasts == 1; }, 20));
  EXPECT_GE(trial.count(Role::thrown_soldier), 3);
  trial.order(Sell{cannon});
  EXPECT_TRUE(trial.run_until([&] { return trial.state().tally.arrivals == 12; }, 40));
}

TEST(Battle, TanksDriveThroughAWindingLaneOverHillsToTheBase) {
  const terrain::Terrain hills = terrain::generate_terrain({.size_m = {96, 64}, .relief_m = 5});
  Trial trial(
      setup_of(with_wave(wave_of(kTank, 12, 12)), level_of(hills, kBase, {kSpawn}).value()));
  trial.wall_off(15, 3, 2);
  trial.wall_off(18, 26, 2);
  trial.wall_off(30, 8, 2);
  trial.order(Start{});
  EXPECT_TRUE(trial.run_until([&] { return trial.state().tally.arrivals == 12; }, 150))
      << trial.state().tally.arrivals << " arrived, " << trial.state().tally.strays << " strayed";
}

TEST(Battle, ATankShootsDownWhatItPasses) {
  Rules rules = with_wave(wave_of(kTank, 1));
  rules.structures[kWall].health = 100;
  Trial trial(setup_of(rules));
  trial.order(Build{kWall, {24, 18}});
  trial.order(Start{});
  EXPECT_TRUE(trial.run_until([&] { return trial.state().structures.list.empty(); }, 20));
}

TEST(Battle, ADeadTankIsAWreckThatCarvesTheNavmeshOnceAtRestAndThenExpires) {
  Rules rules = with_wave(wave_of(kTank, 1));
  rules.wreck_lifetime_s = 10;
  Trial trial(setup_of(rules));
  trial.order(Build{kGun, {24, 20}});
  trial.order(Start{});
  ASSERT_TRUE(trial.run_until([&] { return trial.count(Role::wreck) == 1; }, 20));
  EXPECT_EQ(trial.state().tally.shots, 20) << "armour halves each hit";

  const nav::Mesh& mesh = trial.game.routes().foot.mesh;
  trial.run(to_ticks(5));
  const Vec3 spot = at_height(flat(trial.state().bodies.rigid.front().position), 0);
  EXPECT_TRUE(mesh.polygon(mesh.locate(spot).value().ref).rubble);
  trial.run(to_ticks(6));
  EXPECT_EQ(trial.count(Role::wreck), 0);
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
