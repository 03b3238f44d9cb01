#include <algorithm>
#include <cmath>
#include <random>

#include "loadtest/baseline/scenes.hpp"
#include "loadtest/baseline/stock_crowd.hpp"
#include "loadtest/baseline/stock_world.hpp"

namespace redoubt::baseline {
namespace {

constexpr int kBoxes = 400;
constexpr int kAgentsPerBody = 20;
constexpr Vec2 kCentre{kFieldM / 2, kFieldM / 2};

// Avoids <random>'s distributions, whose output differs between standard libraries.
std::vector<Vec2> scatter(std::mt19937& random, int count, std::span<const Vec2> boxes,
                          float margin_m) {
  const auto coordinate = [&] {
    return 4 + ((kFieldM - 8) * static_cast<float>(random() >> 8U) * 0x1p-24F);
  };
  std::vector<Vec2> points;
  while (std::ssize(points) < count) {
    const Vec2 point{coordinate(), coordinate()};
    const auto is_near = [&](Vec2 box) {
      return std::max(std::abs(box.x - point.x), std::abs(box.z - point.z)) < kBoxHalfM + margin_m;
    };
    if (std::ranges::none_of(boxes, is_near)) points.push_back(point);
  }
  return points;
}

btVector3 above(Vec2 point, float height_m) { return {point.x, height_m, point.z}; }

}  // namespace

Result<Outcome> run_horde(int agents, Tick ticks) {
  std::mt19937 random(1);
  const std::vector<Vec2> boxes = scatter(random, kBoxes, {&kCentre, 1}, 10);
  StockCrowd crowd(boxes, scatter(random, agents, boxes, 1.5F));

  btBoxShape ground({kFieldM, 1, kFieldM});
  btBoxShape wall({kBoxHalfM, kBoxHalfM, kBoxHalfM});
  btBoxShape crate({0.5F, 0.5F, 0.5F});
  btSphereShape ball(0.5F);
  btCapsuleShape capsule(kAgentRadiusM, kAgentHeightM - (2 * kAgentRadiusM));
  StockWorld world;
  const auto capsule_centre = [&](int agent) {
    return above(crowd.position(agent), kAgentHeightM / 2);
  };
  for (int i = 0; i < agents; ++i) world.add_kinematic(capsule, capsule_centre(i));
  world.add_static(ground, above(kCentre, -1));
  for (const Vec2 box : boxes) world.add_static(wall, above(box, kBoxHalfM));

  Outcome outcome;
  for (const Vec2 prop : scatter(random, agents / kAgentsPerBody, boxes, 1.5F)) {
    btCollisionShape& shape =
        outcome.bodies++ % 2 == 0 ? static_cast<btCollisionShape&>(crate) : ball;
    world.add_dynamic(shape, above(prop, 2), 10);
  }

  outcome.tick_ms = time_ticks(ticks, [&] {
    crowd.tick();
    for (int i = 0; i < agents; ++i) world.move(i, capsule_centre(i));
    world.tick(1);
  });
  for (int i = 0; i < agents; ++i) outcome.moving += length_squared(crowd.velocity(i)) > 1 ? 1 : 0;
  return outcome;
}

}  // namespace redoubt::baseline
