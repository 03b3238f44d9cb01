#include <gtest/gtest.h>

#include <set>

#include "tests/physics/yard.hpp"

namespace redoubt::physics::test {
namespace {

float furthest_moved_m(const std::vector<Body>& before, const std::vector<Body>& after) {
  float furthest_m = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    furthest_m = std::max(furthest_m, glm::distance(before[i].position, after[i].position));
  }
  return furthest_m;
}

std::set<std::uint32_t> worlds_of(const std::vector<Body>& bodies) {
  std::set<std::uint32_t> worlds;
  for (const Body& body : bodies) worlds.insert(body.world);
  return worlds;
}

TEST(Seams, EachQuarterAroundTheCornerHasItsOwnWorld) {
  Yard yard;
  for (const float x : {-2.0F, 2.0F}) {
    for (const float z : {-2.0F, 2.0F}) yard.add(kCrate, at_height(kCorner + Vec2{x, z}, 0.5F));
  }
  yard.run(1);
  EXPECT_EQ(worlds_of(yard.bodies).size(), 4);
}

TEST(Seams, AStackAstrideACornerStandsInOneWorld) {
  for (const int substeps : {1, 2}) {
    Yard yard(flat_field(), substeps);
    yard.add_stack(kRestlessCrate, kCorner);
    const std::vector<Body> built = yard.bodies;
    yard.run(300);
    EXPECT_LT(furthest_moved_m(built, yard.bodies), 0.05F) << substeps << " substeps";
    EXPECT_EQ(worlds_of(yard.bodies).size(), 1);
  }
}

TEST(Seams, AStackDroppedAstrideACornerSettlesAndSleeps) {
  Yard yard;
  yard.add_stack(kCrate, kCorner, 0.05F);
  const std::vector<Body> built = yard.bodies;
  yard.run(150);
  EXPECT_LT(furthest_moved_m(built, yard.bodies), 0.25F);
  EXPECT_TRUE(std::ranges::all_of(yard.bodies, &Body::asleep));
}

TEST(Seams, AResetDoesNotJoltAnAwakeStack) {
  Yard yard;
  yard.add_stack(kRestlessCrate, kCorner);
  yard.run(90);
  const std::vector<Body> settled = yard.bodies;
  yard.simulation.reset();
  for (int tick = 0; tick < 30; ++tick) {
    yard.run(1);
    ASSERT_LT(furthest_moved_m(settled, yard.bodies), 0.015F) << "tick " << tick;
  }
}

TEST(Seams, AColumnSlidesThroughAHandOverAsOneInlandDoes) {
  Yard border;
  Yard inland;
  for (int level = 0; level < 5; ++level) {
    border.add(kPuck, Vec3{126, 0.5 + level, 96}, {4, 0, 0});
    inland.add(kPuck, Vec3{90, 0.5 + level, 96}, {4, 0, 0});
  }
  std::set<std::uint32_t> visited;
  for (int tick = 0; tick < 60; ++tick) {
    border.run(1);
    inland.run(1);
    ASSERT_EQ(worlds_of(border.bodies).size(), 1);
    ASSERT_NEAR(border.bodies.back().velocity.y, inland.bodies.back().velocity.y, 2e-3F) << tick;
    visited.insert(border.bodies[0].world);
  }
  EXPECT_EQ(visited.size(), 2);
}

// A glancing blow in mid-air, where nothing else takes momentum along the ground.
std::vector<Body> collide_at(Vec2 place, ShapeId striker, ShapeId struck) {
  Yard yard;
  yard.add(striker, at_height(place + Vec2{-6, -0.2F}, 50), {20, 0, 0});
  yard.add(struck, at_height(place + Vec2{3, 0.1F}, 50), {-10, 0, 0});
  yard.run(20);
  return yard.bodies;
}

TEST(Seams, ACollisionAcrossABorderConservesMomentumAsOneInlandDoes) {
  for (const ShapeId striker : {kBall, kHeavyBall, kCrate, kVehicle}) {
    for (const ShapeId struck : {kBall, kCrate}) {
      const std::vector<Body> border = collide_at(kCorner, striker, struck);
      const std::vector<Body> inland = collide_at(kInland, striker, struck);
      const float heavy_kg = shapes()[striker].mass_kg;
      const float light_kg = shapes()[struck].mass_kg;
      const Vec3 momentum = (border[0].velocity * heavy_kg) + (border[1].velocity * light_kg);
      EXPECT_NEAR(momentum.x, (20 * heavy_kg) - (10 * light_kg), 1e-3F * heavy_kg);
      EXPECT_NEAR(momentum.z, 0, 1e-3F * heavy_kg);
      EXPECT_GT(border[1].velocity.x, 0);
      EXPECT_LT(glm::distance(border[1].velocity, inland[1].velocity), 0.05F);
    }
  }
}

TEST(Seams, ABodyChangesWorldOnlyFourMetresPastTheBorder) {
  Yard yard;
  Body& puck = yard.add(kPuck, {127, 0.5F, 96}, {3, 0, 0});
  yard.run(1);
  const std::uint32_t west = puck.world;
  yard.run(45);
  EXPECT_NEAR(puck.position.x, 131.6F, 0.01F);
  EXPECT_EQ(puck.world, west);
  yard.run(10);
  EXPECT_EQ(puck.world, west + 1);
}

// A body that no world stepped would stand still, and one that two did would go twice as far.
TEST(Seams, EveryBodyIsSteppedExactlyOnceThroughHandOversAndReordering) {
  Yard yard(flat_field(1024));
  Random random(7);
  for (int i = 0; i < 400; ++i) {
    const Vec3 place{random.between(300, 700), 1000 + (3 * i), random.between(300, 700)};
    yard.add(i % 2 == 0 ? kCrate : kBall, place, at_height(flat(any_direction(random)) * 60, 0));
  }
  int hand_overs = 0;
  for (int tick = 0; tick < 120; ++tick) {
    std::swap(yard.bodies[random.below(400)], yard.bodies.back());
    const std::vector<Body> before = yard.bodies;
    yard.run(1);
    for (std::size_t i = 0; i < before.size(); ++i) {
      const Body& body = yard.bodies[i];
      ASSERT_EQ(body.id, before[i].id);
      const Vec2 expected = flat(before[i].position + (before[i].velocity * kTickSeconds));
      ASSERT_LT(distance(flat(body.position), expected), 1e-3F);
      if (tick > 0 && body.world != before[i].world) ++hand_overs;
    }
  }
  EXPECT_GT(hand_overs, 400);
}

}  // namespace
}  // namespace redoubt::physics::test
