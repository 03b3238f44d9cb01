#include <gtest/gtest.h>

#include "server/engine/stored_state.hpp"
#include "server/physics/vehicles/simulation.hpp"
#include "tests/support/terrains.hpp"

namespace redoubt::physics {
namespace {

constexpr VehicleSetup kTrucks{{{.half_extents_m = {0.9F, 0.4F, 1.9F}, .mass_kg = 1000},
                                0.9F,
                                1.3F,
                                0.45F,
                                0.5F,
                                0.4F,
                                24,
                                3,
                                3,
                                0.1F},
                               {.half_extents_m = Vec3{0.5F}}};

struct Traffic {
  Traffic(const terrain::Terrain& terrain, Vec2 partitioned_m)
      : simulation(std::make_shared<Scenery>(std::make_shared<terrain::Terrain>(terrain)), kTrucks,
                   Partitions(partitioned_m)) {}

  Body& add_vehicle(Vec3 position, Vec3 velocity) {
    return vehicles.emplace_back(Vehicle{{++last_id, 0, position, kUpright, velocity}}).body;
  }

  void run(int ticks) {
    SerialFork fork;
    for (int i = 0; i < ticks; ++i) simulation.step(vehicles, crates, fork);
  }

  VehicleSimulation simulation;
  std::vector<Vehicle> vehicles;
  std::vector<Body> crates;
  EntityId last_id = kNoEntity;
};

TEST(Vehicles, ComeOutTheSameInManyWorldsAsInOne) {
  terrain::Terrain hills = terrain::generate_terrain({.size_m = {128, 128}, .relief_m = 4});
  hills.blocks.push_back({{60, -2, 50}, {68, 8, 54}});
  const auto outcome_in = [&](Vec2 partitioned_m) {
    Traffic traffic(hills, partitioned_m);
    Random random(1);
    // They drive at the corner where four worlds meet, through crates on the seams.
    for (int i = 0; i < 36; ++i) {
      const Vec2 at{29 + (14.0F * static_cast<float>(i % 6)),
                    29 + (14.0F * std::floor(static_cast<float>(i) / 6))};
      traffic.add_vehicle(at_height(at, hills.ground.height_at(at) + 1),
                          at_height(direction(Vec2{64, 64} - at) * 25, 0));
      traffic.vehicles.back().front =
          traffic.vehicles.back().rear = {random.between(-0.1F, 0.1F), 1500, 0, 0.4F};
      traffic.crates.push_back({.id = ++traffic.last_id, .position = {10 + (3 * i), 5, 64}});
    }
    int hits = 0;
    for (int tick = 0; tick < 150; ++tick) {
      traffic.run(1);
      for (const Vehicle& vehicle : traffic.vehicles)
        hits += vehicle.impact.other != kNoEntity ? 1 : 0;
    }
    EXPECT_GT(hits, 100);
    return std::pair(engine::hash_state(traffic.vehicles), engine::hash_state(traffic.crates));
  };
  EXPECT_EQ(outcome_in(hills.size_m), outcome_in({1, 1}));
}

TEST(Vehicles, ShareTheirMomentumInACrashAcrossASeam) {
  Traffic traffic(terrain::flat_ground({128, 128}), {128, 128});
  traffic.add_vehicle({30, 0.85F, 58}, {0, 0, 20});
  traffic.add_vehicle({30, 0.85F, 66}, {});
  traffic.run(15);
  EXPECT_GT(traffic.vehicles[1].body.velocity.z, 9);
  EXPECT_NEAR(traffic.vehicles[0].body.velocity.z + traffic.vehicles[1].body.velocity.z, 20, 0.5);
}

TEST(Vehicles, DriveOnADeckAndUnderIt) {
  Traffic traffic(redoubt::test::overpass(), {64, 64});
  traffic.add_vehicle({40, 5, 32}, {});
  traffic.add_vehicle({40, 1, 20}, {0, 0, 10});
  traffic.run(75);
  EXPECT_NEAR(traffic.vehicles[0].body.position.y, 4.85, 0.1);
  EXPECT_EQ(traffic.vehicles[0].wheels_down, 4);
  EXPECT_GT(traffic.vehicles[1].body.position.z, 40);
}

TEST(Vehicles, PassThroughNoGroundWallOrEdgeAtAnySpeed) {
  terrain::Terrain crags = redoubt::test::crags(64, 1);
  crags.blocks.push_back({{31.8F, -5, 0}, {32.2F, 400, 64}});
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Traffic traffic(crags, crags.size_m);
    Random random(seed);
    const auto any = [&](float most) {
      return Vec3{random.between(-most, most), random.between(-most, most),
                  random.between(-most, most)};
    };
    Body& body = traffic.add_vehicle({16, 26, 32}, any(60));
    body.spin = any(8);
    for (int tick = 0; tick < 90; ++tick) {
      traffic.run(1);
      ASSERT_GT(body.position.y, crags.ground.height_at(flat(body.position))) << "seed " << seed;
      ASSERT_TRUE(crags.contains(flat(body.position)) && body.position.x < 32) << "seed " << seed;
    }
  }
}

TEST(Vehicles, LetCratesOnASlopeFallAsleep) {
  const terrain::Terrain hills = terrain::generate_terrain({.size_m = {64, 64}});
  Traffic traffic(hills, hills.size_m);
  for (int i = 0; i < 20; ++i) {
    const Vec2 at{4 + (2.9F * static_cast<float>(i)), 30};
    traffic.crates.push_back(
        {.id = ++traffic.last_id, .position = at_height(at, hills.ground.height_at(at) + 0.8F)});
  }
  traffic.run(90);
  EXPECT_EQ(std::ranges::count(traffic.crates, true, &Body::asleep), 20);
  for (const Body& crate : traffic.crates) {
    EXPECT_NEAR(crate.position.y - hills.ground.height_at(flat(crate.position)), 0.5, 0.05);
  }
}

}  // namespace
}  // namespace redoubt::physics
