#include "server/nav/pathfinder.hpp"

#include <gtest/gtest.h>

#include "tests/support/terrains.hpp"

namespace redoubt::nav {
namespace {

std::vector<Vec3> path_on(const terrain::Terrain& terrain, Vec3 from, Vec3 to) {
  SerialFork fork;
  std::vector<Vec3> corners;
  Pathfinder::bake(terrain, kOnWheels, from, fork).value().find_path(from, to, 64, corners);
  return corners;
}

TEST(Pathfinder, GoesStraightOverOpenHills) {
  const terrain::Terrain hills = terrain::generate_terrain({});
  const auto on_ground = [&](Vec2 at) { return at_height(at, hills.ground.height_at(at)); };
  const std::vector<Vec3> corners = path_on(hills, on_ground({10, 20}), on_ground({150, 110}));
  ASSERT_EQ(corners.size(), 1);
  EXPECT_EQ(flat(corners[0]), (Vec2{150, 110}));
}

TEST(Pathfinder, TakesTheRampToAPointOverhead) {
  const std::vector<Vec3> corners = path_on(test::overpass(), {50, 0, 32}, {50, 4, 32});
  ASSERT_GT(corners.size(), 1);
  EXPECT_LT(std::ranges::min(corners, {}, [](Vec3 corner) { return corner.x; }).x, 10);
  EXPECT_NEAR(corners.back().y, 4, 0.4);
}

TEST(Pathfinder, JoinsAnyTwoSamplesWithoutCrossingABlock) {
  SerialFork fork;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const terrain::Terrain terrain = test::scattered_blocks(48, 0.02F, seed);
    const Pathfinder pathfinder = Pathfinder::bake(terrain, kOnWheels, {}, fork).value();
    const std::vector<Vec3> samples = pathfinder.sample(6, 0.5F);
    ASSERT_GT(samples.size(), 100);
    Random random(seed);
    std::vector<Vec3> corners;
    for (Vec3 from : samples) {
      const Vec3 to = samples[random.below(static_cast<std::uint32_t>(samples.size()))];
      pathfinder.find_path(from, to, 64, corners);
      for (const Vec3 corner : corners) {
        for (const Box& block : terrain.blocks) {
          const Vec2 centre = flat(block.min + block.max) * 0.5F;
          ASSERT_GT(distance(centre, nearest_on_segment(centre, flat(from), flat(corner))), 1.5);
        }
        from = corner;
      }
      ASSERT_LT(distance(flat(from), flat(to)), 0.01) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace redoubt::nav
