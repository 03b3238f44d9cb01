#include <gtest/gtest.h>

#include "tests/physics/yard.hpp"

namespace redoubt::physics::test {
namespace {

TEST(Motion, ABodyTouchesOnlyOnceItHasLanded) {
  Yard yard;
  const Body& soldier = yard.add(kSoldier, {50, 10, 50});
  yard.run(30);
  EXPECT_NEAR(soldier.velocity.y, -kGravityMps2, 0.01F);
  EXPECT_FALSE(soldier.touching);
  yard.run(30);
  EXPECT_TRUE(soldier.touching);
  EXPECT_NEAR(soldier.position.y, 0.5F, 0.01F);
}

// A body that has just touched something goes through Bullet, wherever it is.
TEST(Motion, ABodyInFreeFlightMovesAsBulletMovesIt) {
  Random random(1);
  for (int i = 0; i < 50; ++i) {
    Yard flying;
    Yard solved;
    Body& twin = solved.add(kSoldier, {});
    const Body& body = flying.throw_in(kSoldier, {100, 60, 100}, random);
    twin = body;
    for (int tick = 0; tick < 20; ++tick) {
      twin.touching = true;
      flying.run(1);
      solved.run(1);
    }
    EXPECT_LT(glm::distance(body.position, twin.position), 1e-3F);
    EXPECT_GT(std::abs(glm::dot(body.rotation, twin.rotation)), 0.9999F);
  }
}

TEST(Motion, NothingTripsOnTheSeamsOfALevelFloor) {
  terrain::Terrain paved = flat_field(64);
  for (float x = 1; x < 64; x += 2) {
    for (float z = 1; z < 64; z += 2)
      paved.blocks.push_back({{x - 1, -3, z - 1}, {x + 1, 0, z + 1}});
  }
  std::ranges::fill(paved.ground.heights_m, -3);
  for (const terrain::Terrain& map : {flat_field(64), mesh_floors(64, {0}), paved}) {
    Yard yard(map);
    yard.add(kVehicle, {5, 0.55F, 10});
    yard.add(kBall, {5, 0.5F, 20});
    yard.add(kPuck, {5, 0.5F, 30});
    for (int tick = 0; tick < 150; ++tick) {
      for (Body& body : yard.bodies) body.velocity = {8, body.velocity.y, 3};
      yard.run(1);
      for (const Body& body : yard.bodies) {
        ASSERT_LT(std::abs(body.velocity.y), 0.1F) << "body " << body.id << ", tick " << tick;
      }
    }
    for (const Body& body : yard.bodies) EXPECT_GT(body.position.x, 43) << body.id;
  }
}

TEST(Motion, AVehicleSlidesAlongAWallOfSeparateFixtures) {
  Yard yard;
  for (float z = 11; z < 80; z += 2) yard.fixtures.push_back(tower(yard.next_id++, {51, z}));
  Body& vehicle = yard.add(kVehicle, {49, 0.55F, 14});
  for (int tick = 0; tick < 150; ++tick) {
    vehicle.velocity = {1, vehicle.velocity.y, 6};
    yard.run(1);
  }
  EXPECT_NEAR(vehicle.position.x, 49.1F, 0.05F);
  EXPECT_GT(vehicle.position.z, 43);
}

TEST(Motion, AVehicleClimbsARampOfGroundOrOfMesh) {
  const auto height_m = [](Vec2 at) { return std::clamp((at.x - 20) / 2, 0.0F, 5.0F); };
  terrain::Terrain meshed = mesh_floors(64, {0});
  for (Vec3& vertex : meshed.mesh.vertices) vertex.y = height_m(flat(vertex));
  for (const terrain::Terrain& map : {field(64, height_m), meshed}) {
    Yard yard(map);
    Body& vehicle = yard.add(kVehicle, {15, 0.55F, 31});
    for (int tick = 0; tick < 210; ++tick) {
      vehicle.velocity = {4, vehicle.velocity.y, 0};
      yard.run(1);
    }
    EXPECT_GT(vehicle.position.x, 38);
    EXPECT_NEAR(vehicle.position.y, 5.55F, 0.02F);
  }
}

TEST(Motion, ACrateHoldsOnASlopeThatABallRollsDown) {
  Yard yard(field(128, [](Vec2 at) { return at.x * 0.3F; }));
  yard.add(kCrate, {100, 30.7F, 40});
  yard.add(kBall, {100, 30.7F, 60});
  yard.run(150);
  EXPECT_TRUE(yard.bodies[0].asleep);
  EXPECT_NEAR(yard.bodies[0].position.x, 100, 0.5F);
  EXPECT_LT(yard.bodies[1].position.x, 95);
}

TEST(Motion, ARollingBallComesToRest) {
  Yard yard;
  const Body& ball = yard.add(kBall, {50, 0.5F, 50}, {10, 0, 0});
  yard.run(300);
  EXPECT_TRUE(ball.asleep);
  EXPECT_GT(ball.position.x, 55);
}

TEST(Motion, ABallBouncesByItsRestitution) {
  Yard yard;
  const Body& ball = yard.add(kRubberBall, {50, 3, 50}, {0, -20, 0});
  yard.run(5);
  EXPECT_NEAR(ball.velocity.y, 0.8F * 21, 0.5F);
}

TEST(Motion, AnAbsurdSpeedIsLimited) {
  Yard yard;
  const Body& crate = yard.add(kCrate, {5, 50, 50}, {1e9F, 0, 0});
  yard.run(1);
  EXPECT_NEAR(crate.velocity.x, kMaxSpeedMps, 0.1F);
}

}  // namespace
}  // namespace redoubt::physics::test
