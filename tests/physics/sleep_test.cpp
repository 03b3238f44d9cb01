#include <gtest/gtest.h>

#include "tests/physics/yard.hpp"

namespace redoubt::physics::test {
namespace {

// One crate asleep on another, on a tower.
class Sleep : public testing::Test {
 protected:
  void SetUp() override {
    yard.fixtures.push_back(tower(100, kInland));
    yard.add(kCrate, at_height(kInland, 4.5F));
    yard.add(kCrate, at_height(kInland, 3.5F));
    yard.run(30);
    ASSERT_TRUE(top().asleep && yard.bodies[1].asleep);
  }

  Body& top() { return yard.bodies[0]; }

  Yard yard;
};

TEST_F(Sleep, SleepersKeepEveryBitThroughAResetAndDistantBuilding) {
  const std::vector<Body> before = yard.bodies;
  yard.simulation.reset();
  yard.fixtures.push_back(tower(101, kInland + Vec2{4, 0}));
  yard.run(3);
  EXPECT_TRUE(identical(yard.bodies, before));
  EXPECT_TRUE(top().touching);
}

TEST_F(Sleep, ReorderingTheListWakesNothing) {
  std::swap(yard.bodies[0], yard.bodies[1]);
  yard.run(1);
  EXPECT_TRUE(top().asleep);
}

TEST_F(Sleep, APushWakesTheWholeGroup) {
  top().velocity.x += 0.05F;
  yard.run(1);
  EXPECT_FALSE(top().asleep || yard.bodies[1].asleep);
}

TEST_F(Sleep, ABodyThatIsMovedWakesAndFalls) {
  top().position.x += 10;
  yard.run(60);
  EXPECT_NEAR(top().position.y, 0.5F, 0.02F);
}

TEST_F(Sleep, ABodyThatChangesShapeWakesAndSettlesAgain) {
  top().shape = kPebble;
  yard.run(60);
  EXPECT_NEAR(top().position.y, 4.2F, 0.02F);
  EXPECT_TRUE(top().asleep);
}

TEST_F(Sleep, TakingAwayTheBodyBelowDropsTheOneAboveAndItsIdMayComeBack) {
  const EntityId id = yard.bodies[1].id;
  yard.bodies.pop_back();
  yard.run(60);
  EXPECT_NEAR(top().position.y, 3.5F, 0.02F);
  yard.add(kBall, {20, 2, 20}).id = id;
  yard.run(60);
  EXPECT_NEAR(yard.bodies[1].position.y, 0.5F, 0.02F);
}

TEST_F(Sleep, SellingTheTowerDropsWhatLayOnItEvenAtACheckpoint) {
  yard.fixtures.clear();
  yard.simulation.reset();
  yard.run(90);
  EXPECT_NEAR(top().position.y, 1.5F, 0.02F);
}

TEST_F(Sleep, ABlowWakesASleeperInTheSameTick) {
  yard.add(kHeavyBall, top().position - Vec3{1.3F, 0, 0}, {15, 0, 0});
  yard.run(1);
  EXPECT_GT(top().velocity.x, 5);
}

TEST_F(Sleep, BuildingOverASleeperMovesItAsideGently) {
  for (const float offset_m : {0.0F, 0.7F, 1.1F}) {
    const Vec2 place{20 + (20 * offset_m), 20};
    const Body& wreck = yard.add(kWreck, at_height(place + Vec2{offset_m, 0}, 0.3F));
    yard.run(30);
    ASSERT_TRUE(wreck.asleep);
    yard.fixtures.push_back(tower(yard.next_id + 100, place));
    yard.run(90);
    EXPECT_NEAR(std::abs(wreck.position.x - place.x), 2.1F, 0.21F) << offset_m;
    EXPECT_NEAR(wreck.position.y, 0.3F, 0.02F);
    EXPECT_TRUE(wreck.asleep);
  }
}

TEST_F(Sleep, SomeShapesNeverDo) {
  const Body& vehicle = yard.add(kVehicle, {20, 0.55F, 20});
  yard.run(90);
  EXPECT_FALSE(vehicle.asleep);
}

}  // namespace
}  // namespace redoubt::physics::test
