#include "server/terrain/generate.hpp"

#include <gtest/gtest.h>

#include "shared/core/hash.hpp"
#include "tests/terrain/slopes.hpp"

namespace redoubt::terrain {
namespace {

std::uint64_t hash_of(const Landscape& landscape) {
  const Terrain terrain = generate_terrain(landscape);
  return hash_bytes(std::as_bytes(std::span(terrain.ground.heights_m)));
}

// Maps hold only the seed, so a change here would move the ground under every one of them.
TEST(Generator, ASeedGivesTheSameGroundInEveryRelease) {
  EXPECT_EQ(hash_of({{160, 96}, 1, 8, 64}), 0x4C1A87F31D455E3BU);
  EXPECT_NE(hash_of({{160, 96}, 2, 8, 64}), hash_of({{160, 96}, 1, 8, 64}));
}

TEST(Generator, DefaultGroundRollsWithSlopesUnder15Degrees) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Terrain terrain = generate_terrain({.size_m = {512, 512}, .seed = seed});
    const auto [lowest, highest] = std::ranges::minmax(terrain.ground.heights_m);
    EXPECT_GE(lowest, 0);
    EXPECT_LE(highest, Landscape{}.relief_m);
    EXPECT_GT(highest - lowest, Landscape{}.relief_m / 2);
    EXPECT_LT(slopes_degrees(terrain.ground).back(), 15);
  }
}

TEST(Generator, ASizeIsRoundedUpToWholeCells) {
  const Terrain terrain = generate_terrain({.size_m = {21, 16}});
  EXPECT_EQ(terrain.size_m, (Vec2{22, 16}));
  EXPECT_EQ(flat(terrain.ground.corner(11, 8)), terrain.size_m);
  EXPECT_EQ(terrain.ground.heights_m.size(), 12 * 9);
}

TEST(Generator, FlatGroundHasAsFewCornersAsFit) {
  const Terrain terrain = generate_terrain({.size_m = {96, 64}, .relief_m = 0});
  EXPECT_EQ(terrain.size_m, (Vec2{96, 64}));
  EXPECT_EQ(terrain.ground.spacing_m, 32);
  EXPECT_EQ(terrain.ground.heights_m, std::vector<float>(12, 0));
}

}  // namespace
}  // namespace redoubt::terrain
