#include <gtest/gtest.h>

#include "tests/games/rally/test_rally.hpp"

namespace redoubt::rally {
namespace {

TEST(Driving, ACarRestsOnItsSpringsAndStaysPut) {
  TestRally rally;
  const Vec3 before = rally.body().position;
  rally.run(90);
  EXPECT_NEAR(rally.body().position.y, kRideHeightM, 0.04);
  EXPECT_LT(glm::distance(rally.body().position, before), 0.01);
}

TEST(Driving, ParkedCarsStayPutOnSlopes) {
  Game match({bundled("downs"), {.cars = 60}});
  const auto wait = [&](float seconds) {
    for (Tick i = 0; i < to_ticks(seconds); ++i) match.tick({}, engine::kSerial);
    return match.state().vehicles;
  };
  const Vehicles before = wait(3);
  const Vehicles after = wait(30);
  for (CarIndex car = 0; car < after.size(); ++car) {
    EXPECT_LT(glm::distance(before[car].body.position, after[car].body.position), 0.05) << car;
  }
}

TEST(Driving, ItNearsItsTopSpeedAndBrakesToAStand) {
  TestRally rally;
  rally.put(0, {48, 10});
  rally.drive({.throttle = 1}, 6);
  EXPECT_NEAR(speed_of(rally.body()), 26.5, 0.6);
  EXPECT_NEAR(rally.body().position.x, 48, 0.1);
  rally.drive({.throttle = -1}, 1.6F);
  EXPECT_NEAR(speed_of(rally.body()), 0, 2);
  rally.drive({.throttle = -1}, 4);
  EXPECT_NEAR(speed_of(rally.body()), -11, 0.5);
}

TEST(Driving, TheBoostIsFasterRunsOutAndRefills) {
  TestRally rally;
  rally.put(0, {48, 10}, {0, 1}, 27);
  rally.drive({.throttle = 1, .boost = true}, 2.4F);
  EXPECT_GT(speed_of(rally.body()), 37);
  rally.drive({.throttle = 1, .boost = true}, 1);
  EXPECT_FALSE(rally.state().cars[0].drivetrain.boosting);
  rally.drive({}, 9);
  EXPECT_EQ(rally.state().cars[0].drivetrain.boost, 1);
}

TEST(Driving, ItGripsInATurnAndSlidesWithTheHandbrake) {
  const auto slip_after = [](bool handbrake) {
    TestRally rally;
    rally.put(0, {70, 60}, {0, 1}, 20);
    rally.drive({.throttle = 1, .steer = 1, .handbrake = handbrake}, 0.8F);
    EXPECT_LT(rally.body().position.x, 69.5);
    EXPECT_GT(up_of(rally.body()).y, 0.95);
    EXPECT_EQ(rally.state().vehicles[0].skids, handbrake);
    return std::abs(
        cross(direction(flat(forward_of(rally.body()))), direction(flat(rally.body().velocity))));
  };
  EXPECT_LT(slip_after(false), 0.15);
  EXPECT_GT(slip_after(true), 0.4);
}

TEST(Driving, NoInputMakesACarFasterThanItsBoost) {
  TestRally rally;
  Random random(1);
  for (int i = 0; i < 600; ++i) {
    game::Bytes bytes(random.below(8) == 0 ? random.below(6) : kInputBytes);
    for (std::uint8_t& byte : bytes)
      byte =
          static_cast<std::uint8_t>(random.below(2) == 0 ? random.next() : 127 + random.below(2));
    const Controls controls = read_controls(bytes);
    ASSERT_LE(std::max(std::abs(controls.throttle), std::abs(controls.steer)), 1);
    rally.command(0, game::Input{bytes});
    rally.run(random.below(10));
    ASSERT_LT(glm::length(rally.body().velocity), 40);
  }
}

TEST(Driving, ControlsDoNothingDuringTheCountdown) {
  Game match({plain(), {.cars = 0}});
  const game::Input full{write_controls({.throttle = 1, .boost = true})};
  match.tick(std::vector<game::Command>{{0, 0, game::Join{1}}, {0, 0, game::Start{}}, {0, 0, full}},
             engine::kSerial);
  while (!match.state().progress.is_racing()) match.tick({}, engine::kSerial);
  EXPECT_LT(glm::length(match.state().vehicles[0].body.velocity), 0.05);
  match.tick({}, engine::kSerial);
  EXPECT_GT(speed_of(match.state().vehicles[0].body), 0.5);
}

TEST(Driving, ARammedCarIsPushedAndCratesScatter) {
  TestRally rally({.cars = 0, .flags = 0, .crates = 5}, 2);
  const Vec3 stack = rally.state().crates.list[1].position;
  EXPECT_TRUE(std::ranges::all_of(rally.state().crates.list, &physics::Body::asleep));
  const Vec2 way{0, stack.z < 128 ? -1.0F : 1.0F};
  rally.put(1, {stack.x < 48 ? 80.0F : 16.0F, 128});
  rally.put(0, flat(stack) - (way * 12), way, 20);
  rally.drive({.throttle = 1}, 1.2F);
  EXPECT_GT(distance(flat(rally.state().crates.list[1].position), flat(stack)), 3);

  rally.arrange([](State& s) { s.crates.list.clear(); });
  rally.put(1, {48, 100}, {1, 0});
  rally.put(0, {48, 88}, {0, 1}, 20);
  rally.run(30);
  EXPECT_GT(rally.body(1).position.z, 102);
  EXPECT_GT(rally.state().progress.car_contacts, 0);
}

TEST(Rescue, ACarOnItsRoofIsSetRight) {
  TestRally rally;
  rally.arrange([](State& s) { s.vehicles[0].body.rotation = {0, 0, 0, 1}; });
  rally.run(30);
  EXPECT_LT(up_of(rally.body()).y, 0);
  rally.run(60);
  EXPECT_GT(up_of(rally.body()).y, 0.99);
  EXPECT_EQ(rally.state().cars[0].rescues, 1);
}

TEST(Rescue, ACarThatPushesAtAWallIsTurnedAwayAndOneThatWaitsIsLeft) {
  TestRally rally;
  rally.put(0, {48, 252});
  rally.run(300);
  EXPECT_EQ(rally.state().cars[0].rescues, 0);
  rally.drive({.throttle = 1}, 7);
  EXPECT_EQ(rally.state().cars[0].rescues, 1);
  EXPECT_GT(distance(flat(rally.body().position), {48, 254}), 15);
}

TEST(Rescue, HoldingResetGainsNoGround) {
  TestRally rally;
  rally.put(0, {48, 100});
  rally.drive({.reset = true}, 10);
  EXPECT_EQ(rally.state().cars[0].rescues, 5);
  EXPECT_LT(distance(flat(rally.body().position), {48, 100}), kSiteSpacingM);
}

TEST(Rescue, AResetCrossesNoWall) {
  terrain::Terrain walled = terrain::flat_ground({96, 96});
  walled.blocks.push_back({{47.3F, 0, 10}, {47.8F, 6, 86}});
  const auto course = course_on(walled);
  TestRally rally({.cars = 0, .flags = 0}, 1, *course);
  rally.put(0, {46, 48});
  rally.drive({.reset = true}, 1);
  EXPECT_EQ(rally.state().cars[0].rescues, 1);
  EXPECT_LT(rally.body().position.x, 47);
}

TEST(Rescue, ACarThatFallsOffAMeshComesBack) {
  terrain::Terrain platform{.size_m = {128, 128}};
  platform.mesh.vertices = {{20, 0, 20}, {20, 0, 100}, {100, 0, 100}, {100, 0, 20}};
  platform.mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
  const auto course = course_on(platform);
  TestRally rally({.cars = 0, .flags = 0}, 1, *course);
  rally.put(0, {60, 96}, {0, 1}, 12);
  rally.run(45);
  EXPECT_LT(rally.body().position.y, -2);
  rally.run(90);
  EXPECT_NEAR(rally.body().position.y, kRideHeightM, 0.1);
}

}  // namespace
}  // namespace redoubt::rally
