#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>

#include <algorithm>
#include <cmath>

#include "loadtest/baseline/scenes.hpp"
#include "loadtest/baseline/stock_world.hpp"
#include "server/bench/rally_scene.hpp"
#include "server/physics/bullet_math.hpp"

namespace redoubt::baseline {
namespace {

constexpr float kCruiseKmh = 50;
constexpr float kPullN = 1500;

void fit_wheels(btRaycastVehicle& car) {
  const physics::VehicleSpec& spec = rally::kPhysics.vehicle;
  btRaycastVehicle::btVehicleTuning tuning;
  tuning.m_suspensionStiffness = spec.stiffness;
  tuning.m_suspensionCompression = spec.bump_damping;
  tuning.m_suspensionDamping = spec.rebound_damping;
  tuning.m_frictionSlip = rally::Tuning().grip;
  car.setCoordinateSystem(0, 1, 2);
  for (int wheel = 0; wheel < 4; ++wheel) {
    const bool is_front = wheel < 2;
    const btVector3 mount(wheel % 2 == 0 ? spec.half_track_m : -spec.half_track_m, 0,
                          is_front ? spec.half_wheelbase_m : -spec.half_wheelbase_m);
    car.addWheel(mount, {0, -1, 0}, {-1, 0, 0}, spec.spring_length_m, spec.wheel_radius_m, tuning,
                 is_front);
  }
}

void head_for(btRaycastVehicle& car, const btVector3& goal) {
  const btVector3 seen = car.getChassisWorldTransform().invXform(goal);
  for (int wheel = 0; wheel < 2; ++wheel) {
    car.setSteeringValue(std::clamp(std::atan2(seen.x(), seen.z()), -0.3F, 0.3F), wheel);
    car.applyEngineForce(car.getCurrentSpeedKmHour() < kCruiseKmh ? kPullN : 0, wheel + 2);
  }
}

}  // namespace

Result<Outcome> run_cars(int cars, Tick ticks) {
  const terrain::Terrain field = bench::rally_field(cars).terrain;
  const terrain::HeightGrid& grid = field.ground;
  const auto [lowest, highest] = std::ranges::minmax(grid.heights_m);
  btHeightfieldTerrainShape hills(grid.columns, grid.rows, grid.heights_m.data(), lowest, highest,
                                  1, true);
  hills.setLocalScaling({grid.spacing_m, 1, grid.spacing_m});
  const physics::Shape& chassis = rally::kPhysics.vehicle.chassis;
  btBoxShape box(physics::to_bullet(chassis.half_extents_m));

  StockWorld world;
  world.add_static(hills, {field.size_m.x / 2, (lowest + highest) / 2, field.size_m.z / 2});
  btDefaultVehicleRaycaster rays(&world.bullet());
  std::deque<btRaycastVehicle> vehicles;
  std::vector<btVector3> goals;
  Random random(1);
  const auto anywhere = [&] {
    const Vec2 at{field.size_m.x * random.between(0.05F, 0.95F),
                  field.size_m.z * random.between(0.05F, 0.95F)};
    return physics::to_bullet(at_height(at, grid.height_at(at) + 1.2F));
  };
  for (int i = 0; i < cars; ++i) {
    btRigidBody& body = world.add_dynamic(box, anywhere(), chassis.mass_kg);
    fit_wheels(vehicles.emplace_back(btRaycastVehicle::btVehicleTuning(), &body, &rays));
    world.bullet().addAction(&vehicles.back());
    goals.push_back(anywhere());
  }

  const auto tick = [&] {
    for (int i = 0; i < cars; ++i) head_for(vehicles[i], goals[i]);
    world.tick(physics::kVehicleSubsteps);
  };
  const auto is_moving = [](const btRaycastVehicle& car) {
    return car.getRigidBody()->getLinearVelocity().length2() > 1;
  };
  return Outcome{.tick_ms = time_ticks(ticks, tick),
                 .bodies = cars,
                 .moving = static_cast<int>(std::ranges::count_if(vehicles, is_moving))};
}

}  // namespace redoubt::baseline
