#include <gtest/gtest.h>

#include "tests/physics/yard.hpp"

namespace redoubt::physics::test {
namespace {

constexpr float kRadiusM = 0.15F;

Vec3 fire(Yard& yard, Vec3 from, Vec3 velocity) {
  const Body& shell = yard.add(kShell, from, velocity);
  for (int tick = 0; tick < 300 && !shell.touching; ++tick) yard.run(1);
  EXPECT_TRUE(shell.touching);
  EXPECT_EQ(shell.velocity, Vec3{0});
  return shell.position;
}

TEST(Projectile, LandsWhereItsParabolaMeetsTheGroundAndStaysThere) {
  Yard yard;
  const Vec3 landing = fire(yard, {100, kRadiusM + 0.01F, 96}, {20, 15, 0});
  EXPECT_NEAR(landing.x, 100 + (20 * ((2 * 15 / kGravityMps2) - kTickSeconds)), 0.05F);
  EXPECT_NEAR(landing.y, kRadiusM, 0.01F);
  yard.run(5);
  EXPECT_EQ(yard.bodies[0].position, landing);
}

TEST(Projectile, StopsAtTheFirstThinThingAtAnySpeed) {
  for (const float speed_mps : {15.0F, 40.0F, 300.0F}) {
    terrain::Terrain map = flat_field();
    add_floor(map.mesh, {10, 6, 10}, 20, 2);
    map.blocks.push_back({{60, 0, 0}, {60.01F, 20, 256}});
    Yard yard(map);
    yard.fixtures.push_back(tower(100, {56, 96}));
    EXPECT_NEAR(fire(yard, {15, 9, 15}, {0, -speed_mps, 0}).y, 6 + kRadiusM, 0.01F);
    EXPECT_NEAR(fire(yard, {20, 3, 20}, {0, speed_mps, 0}).y, 6 - kRadiusM, 0.01F);
    EXPECT_NEAR(fire(yard, {53, 2, 50}, {speed_mps, 0, 0}).x, 60 - kRadiusM, 0.01F);
    EXPECT_NEAR(fire(yard, {53, 2, 96}, {speed_mps, 0, 0}).x, 55 - kRadiusM, 0.01F);
    EXPECT_NEAR(fire(yard, {252, 9, 96}, {speed_mps, 0, 0}).x, 256, 0.01F);
  }
}

TEST(Projectile, HitsASleeperAcrossABorderWithoutMovingIt) {
  Yard yard;
  yard.add(kCrate, {129, 0.5F, 96});
  yard.run(30);
  EXPECT_NEAR(fire(yard, {125, 0.8F, 96}, {40, 0, 0}).x, 128.5F - kRadiusM, 0.01F);
  EXPECT_TRUE(yard.bodies[0].asleep);
}

TEST(Projectile, HitsABodyThatCrossesItsPathWithinATick) {
  Yard yard;
  yard.add(kPebble, {50.66F, 20, 49.5F}, {0, 0, 30});
  EXPECT_LT(fire(yard, {50, 20, 50}, {40, 0, 0}).x, 50.66F);
}

TEST(Projectile, PassesThroughItsOwnSort) {
  Yard yard;
  yard.add(kShell, {50, 20, 50}, {15, 0, 0});
  yard.add(kShell, {55, 20, 50}, {-15, 0, 0});
  yard.run(10);
  EXPECT_NEAR(yard.bodies[0].position.x, 55, 0.01F);
  EXPECT_FALSE(yard.bodies[0].touching);
}

TEST(Projectile, OneFiredFromUnderTheGroundStopsAtOnce) {
  Yard yard;
  EXPECT_EQ(fire(yard, {50, -5, 50}, {0, 0, 0}), Vec3(50, 0, 50));
}

}  // namespace
}  // namespace redoubt::physics::test
