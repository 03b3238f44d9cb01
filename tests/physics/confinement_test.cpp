#include <gtest/gtest.h>

#include <array>

#include "server/physics/geometry.hpp"
#include "tests/physics/yard.hpp"

namespace redoubt::physics::test {
namespace {

constexpr std::array<ShapeId, 6> kThrown{kCrate, kBall, kVehicle, kWreck, kSoldier, kPebble};
constexpr int kTicks = 240;
constexpr float kRestingOverlapM = 0.05F;
constexpr float kWedgedOverlapM = 0.1F;  // in a gap that is a little too narrow

Solid solid_of(const Body& body) { return physics::solid_of(body, shapes()[body.shape]); }

void throw_many(Yard& yard, int count, const std::function<float(Vec2)>& height_m) {
  Random random(11);
  for (int i = 0; i < count; ++i) {
    const Vec2 size_m = yard.terrain.size_m;
    const Vec2 place{random.between(1, size_m.x - 1), random.between(1, size_m.z - 1)};
    yard.throw_in(kThrown[i % kThrown.size()], at_height(place, height_m(place)), random);
  }
}

bool is_on_map(const Yard& yard, Vec3 point) {
  return point.x >= 0 && point.z >= 0 && point.x <= yard.terrain.size_m.x &&
         point.z <= yard.terrain.size_m.z;
}

void expect_all_stay_above_ground(Yard& yard) {
  const terrain::HeightGrid& ground = yard.terrain.ground;
  throw_many(yard, 300, [&](Vec2 place) { return ground.height_at(place) + 3; });
  for (int tick = 0; tick < kTicks; ++tick) {
    yard.run(1);
    for (const Body& body : yard.bodies) {
      ASSERT_TRUE(is_on_map(yard, body.position));
      ASSERT_GT(body.position.y, ground.height_at(flat(body.position))) << "body " << body.id;
      ASSERT_LT(glm::length(body.velocity), 60) << "body " << body.id << " was launched";
    }
  }
}

TEST(Confinement, ThrownBodiesStayAboveHillsAndOnTheMap) {
  Yard yard(hills(128));
  expect_all_stay_above_ground(yard);
}

TEST(Confinement, ThrownBodiesStayAboveCliffsAndSpikes) {
  Random random(3);
  Yard yard(field(128, [&](Vec2 at) {
    return (std::fmod(at.x, 32.0F) < 16 ? 0.0F : 20.0F) + (random.below(10) == 0 ? 6.0F : 0.0F);
  }));
  expect_all_stay_above_ground(yard);
}

TEST(Confinement, ThrownBodiesStayBetweenTheirThinFloors) {
  Yard yard(mesh_floors(96, {0, 4, 8}));
  throw_many(yard, 300, [](Vec2 place) { return 2 + (4 * std::floor(std::fmod(place.x, 3.0F))); });
  const auto floor_y = [](const Body& body) {
    return std::min(8.0F, 4 * std::floor(body.position.y / 4));
  };
  const std::vector<Body> thrown = yard.bodies;
  for (int tick = 0; tick < kTicks; ++tick) {
    yard.run(1);
    for (std::size_t i = 0; i < thrown.size(); ++i) {
      ASSERT_EQ(floor_y(yard.bodies[i]), floor_y(thrown[i])) << "body " << thrown[i].id;
    }
  }
  for (const Body& body : yard.bodies) {
    const Box bounds = solid_of(body).bounds();
    if (!is_on_map(yard, bounds.min) || !is_on_map(yard, bounds.max)) continue;  // it may overhang
    EXPECT_GT(bounds.min.y, floor_y(body) - kRestingOverlapM) << body.id;
  }
}

TEST(Confinement, ThrownBodiesStayOutOfBlocksAndFixtures) {
  terrain::Terrain town = flat_field(96);
  std::vector<Fixture> towers;
  Random random(5);
  for (int cell = 0; cell < 48 * 48; ++cell) {
    const int row = cell / 48;
    const Vec2 centre{static_cast<float>((cell % 48 * 2) + 1), static_cast<float>((row * 2) + 1)};
    const std::uint32_t draw = random.below(12);
    if (draw == 0) town.blocks.push_back(tower(0, centre, 4).box);
    if (draw == 1) towers.push_back(tower(cell + 1000, centre));
  }
  std::vector<Box> boxes = town.blocks;
  for (const Fixture& fixture : towers) boxes.push_back(fixture.box);
  Yard yard(town);
  yard.fixtures = towers;
  throw_many(yard, 200, [](Vec2) { return 6.0F; });

  const auto least_clearance_m = [&](const Body& body) {
    float least_m = 1e9F;
    for (const Box& box : boxes) {
      if (!overlap(box, box_around(body.position, Vec3{1}))) continue;
      least_m = std::min(least_m, clearance(box, body.position).distance_m);
    }
    return least_m;
  };
  for (int tick = 0; tick < kTicks; ++tick) {
    yard.run(1);
    for (const Body& body : yard.bodies) ASSERT_GT(least_clearance_m(body), 0) << body.id;
  }
  EXPECT_GT(std::ranges::count_if(yard.bodies, &Body::asleep), 100);
  for (const Body& body : yard.bodies) {
    if (!body.asleep) continue;
    EXPECT_GT(least_clearance_m(body), solid_of(body).core_m() - kWedgedOverlapM) << body.id;
  }
}

TEST(Confinement, AVehicleCannotCrushACrateThroughAThinWall) {
  terrain::Terrain map = flat_field();
  map.blocks.push_back({{100, 0, 0}, {100.05F, 50, 256}});
  Yard yard(map);
  yard.add(kVehicle, {95, 0.55F, 96});
  yard.add(kCrate, {98, 0.5F, 96});
  for (int tick = 0; tick < 90; ++tick) {
    yard.bodies[0].velocity.x = 20;
    yard.run(1);
    for (const Body& body : yard.bodies) ASSERT_LT(body.position.x, 100);
  }
}

TEST(Confinement, ABodyPlacedUnderTheGroundOrOffTheMapComesBack) {
  Yard yard;
  yard.add(kCrate, {50, -30, 50});
  yard.add(kBall, {-500, 3, 1e6F});
  yard.run(90);
  for (const Body& body : yard.bodies) {
    EXPECT_TRUE(is_on_map(yard, body.position));
    EXPECT_NEAR(body.position.y, 0.5F, 0.02F);
  }
}

TEST(Confinement, ABodyWalledInOnAllSidesComesOutOnTop) {
  Yard yard;
  for (const float x : {-2.0F, 0.0F, 2.0F}) {
    for (const float z : {-2.0F, 0.0F, 2.0F}) {
      yard.fixtures.push_back(tower(yard.next_id++, kInland + Vec2{x, z}));
    }
  }
  const Body& crate = yard.add(kCrate, at_height(kInland, 0.5F));
  yard.run(60);
  EXPECT_NEAR(crate.position.y, 3.5F, 0.02F);
}

TEST(Confinement, ABodyFallsThroughARealVoid) {
  terrain::Terrain ledge{.size_m = {64, 64}};
  add_floor(ledge.mesh, {0, 0, 0}, 16, 4);
  Yard yard(ledge);
  const Body& puck = yard.add(kPuck, {12, 0.5F, 8}, {5, 0, 0});
  yard.run(120);
  EXPECT_LT(puck.position.y, -20);
}

}  // namespace
}  // namespace redoubt::physics::test
