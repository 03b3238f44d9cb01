#include "loadtest/bots/camera.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "tests/client/server_messages.hpp"

namespace redoubt::loadtest {
namespace {

Camera camera_on_level_map(const std::vector<wire::Vec3>& spawns) {
  client::World world;
  EXPECT_TRUE(world.apply(client::welcome_without_rules("chess", {}, spawns)));
  return {*world.welcome()->map(), /*side_m=*/20, /*spawn=*/3};
}

TEST(Camera, StartsAtItsSpawnOrElseInTheMiddle) {
  EXPECT_EQ(camera_on_level_map({{30, 0, 30}, {60, 0, 0}}).min(), (Vec2{50, 0}));
  EXPECT_EQ(camera_on_level_map({}).min(), (Vec2{90, 90}));
}

TEST(Camera, FollowsATargetWithinItsSpeedAndTheMap) {
  Camera camera = camera_on_level_map({});
  EXPECT_TRUE(camera.follow(ViewTarget{{500, 100}, 16}));
  EXPECT_NEAR(camera.max().x, 126, 1e-3);
  EXPECT_TRUE(camera.follow(ViewTarget{{500, 100}}));
  EXPECT_NEAR(camera.max().x, 200, 1e-3);
  EXPECT_FALSE(camera.follow(ViewTarget{{500, 100}}));
  EXPECT_TRUE(camera.follow(std::nullopt));
  EXPECT_NEAR(camera.max().x, 110, 1e-3);
}

}  // namespace
}  // namespace redoubt::loadtest
