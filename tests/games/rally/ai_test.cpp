#include <gtest/gtest.h>

#include "server/games/rally/trial.hpp"
#include "tests/games/rally/test_rally.hpp"

namespace redoubt::rally {
namespace {

TEST(Ai, DrivesRoundAWallToItsClosestFlag) {
  terrain::Terrain walled = terrain::flat_ground({128, 128});
  walled.blocks.push_back({{20, 0, 60}, {128, 4, 64}});
  const auto course = course_on(walled);
  TestRally rally({.cars = 1, .flags = 0, .flag_respawn_s = 600}, 0, *course);
  rally.arrange([](State& s) { place(s.vehicles[0], {100, 0, 45}, {0, 1}); });
  rally.put_flag({100, 80});
  rally.put_flag({124, 124});
  for (int i = 0; i < 900 && rally.state().progress.captures == 0; ++i) rally.run(1);
  ASSERT_EQ(rally.state().flags.list.size(), 1);
  EXPECT_EQ(rally.state().flags.list[0].at.x, 124);
  EXPECT_EQ(rally.state().cars[0].rescues, 0);
}

TEST(Ai, EveryCarGetsAPathWithinItsBudget) {
  TestRally rally({.cars = 200, .flags = 20}, 0);
  const auto with_paths = [&] {
    return std::ranges::count_if(rally.state().plans,
                                 [](const Plan& plan) { return plan.path_expires_at > 0; });
  };
  rally.run(1);
  EXPECT_EQ(with_paths(), 16);
  rally.run(14);
  EXPECT_EQ(with_paths(), 200);
}

// `redoubt simulate` runs more seeds.
struct BundledMap : testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Each, BundledMap, testing::Values("downs", "quarry", "canyon"),
                         [](const auto& each) { return each.param; });

TEST_P(BundledMap, EveryMatchEndsWithNoCarLostOrStuckAndTheStrongWin) {
  for (const std::string& name : bundled_rules()) {
    Rules rules = load_rules(name).value();
    rules.ai = {Strength::strong, Strength::weak};
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
      SCOPED_TRACE(name + ", seed " + std::to_string(seed));
      const Trial trial = play_out({bundled(GetParam()), rules, seed}, to_ticks(rules.duration_s));
      EXPECT_TRUE(trial.finished);
      EXPECT_EQ(trial.falls, 0);
      EXPECT_LT(trial.longest_stuck_s, 10);
      EXPECT_GT(trial.flags_per_car.at(Strength::strong), trial.flags_per_car.at(Strength::weak));
    }
  }
}

}  // namespace
}  // namespace redoubt::rally
