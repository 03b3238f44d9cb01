#include <algorithm>
#include <cmath>

#include "server/games/defense/shapes.hpp"
#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

constexpr float kAccelerationMps2 = 12;
constexpr float kTurnRadiansPerS = 2.5F;
// A jam of touching bodies is one group on one thread, so vehicles keep their distance.
constexpr float kGapM = 4;
constexpr float kRouteReachM = 4;
constexpr Tick kVehicleScanTicks = 8;
constexpr std::size_t kDriveNs = 700;

// Steers along the route, or back to the navmesh if pushed off. With no route, heads for the base.
Vec2 way_ahead(const Level& level, const nav::Routes& routes, const Vehicle& vehicle) {
  const Vec2 here = flat(vehicle.position);
  const std::optional<nav::Place> place =
      routes.mesh.nearest(vehicle.position - Vec3{0, kVehicleHalfM.y, 0}, kRouteReachM);
  if (!place || !routes.heading(place->ref).has_route()) return direction(flat(level.base) - here);
  return direction(direction(routes.heading(place->ref).aim(place->at) - place->at) +
                   (place->at - here) * 2);
}

bool is_behind(const Vehicle& follower, const Vehicle& leader) {
  const Vec2 offset = flat(leader.position - follower.position);
  return dot(offset, follower.forward) > std::abs(cross(offset, follower.forward));
}

// When two vehicles block each other, the older goes first.
bool must_give_way(const PartitionGrid& grid, const Traffic& traffic, const Vehicle& vehicle) {
  bool blocked = false;
  grid.for_each_near(flat(vehicle.position), kGapM, [&](PartitionId id) {
    for (const Vehicle& other : traffic.vehicles.in(id)) {
      if (blocked) return;
      const Vec3 offset = other.position - vehicle.position;
      if (glm::dot(offset, offset) > square(kGapM) || !is_behind(vehicle, other)) continue;
      blocked = other.id < vehicle.id || !is_behind(other, vehicle);
    }
  });
  return blocked;
}

float turn_towards(Vec2 forward, Vec2 way) {
  const float turn = cross(way, forward);
  return kTurnRadiansPerS *
         (dot(forward, way) > 0 ? std::clamp(2 * turn, -1.0F, 1.0F) : std::copysign(1.0F, turn));
}

void accelerate(physics::Body& body, Vec2 wanted) {
  body.velocity +=
      at_height(no_longer_than(wanted - flat(body.velocity), kAccelerationMps2 * kTickSeconds), 0);
}

// Tracks grip only while they are on the ground. They slow down to turn, and can creep sideways.
void drive(physics::Body& body, Vec2 forward, Vec2 way, float speed_mps) {
  if (!body.touching || (body.rotation * Vec3{0, 1, 0}).y < 0.5F) return;
  accelerate(body, way * (speed_mps * std::max(dot(forward, way), 0.2F)));
  body.spin.y = turn_towards(forward, way);
}

// It keeps level and at its height, and climbs over whatever it bumps into.
void fly(const Level& level, physics::Body& body, Vec2 forward, float speed_mps) {
  constexpr float kClimbMps = 4;
  constexpr float kSinkMps = 0.7F;
  constexpr float kRightingPerS = 4;
  const Vec2 here = flat(body.position);
  const Vec2 way = direction(flat(level.base) - here);
  accelerate(body, way * speed_mps);
  const terrain::HeightGrid& ground = level.terrain->ground;
  const float wanted_y = (ground.empty() ? level.base.y : ground.height_at(here)) + kFlyingHeightM;
  const float climb_mps =
      body.touching ? kClimbMps : std::clamp(wanted_y - body.position.y, -kSinkMps, kClimbMps);
  body.velocity.y = climb_mps + (physics::kGravityMps2 * kTickSeconds);
  body.spin = glm::cross(body.rotation * Vec3{0, 1, 0}, Vec3{0, 1, 0}) * kRightingPerS;
  body.spin.y = turn_towards(forward, way);
}

}  // namespace

void drive_vehicles(const Setup& setup, const Progress& progress, const Routes& routes,
                    const Sites& sites, const Traffic& traffic, Bodies& bodies, VehicleShots& shots,
                    Fork& fork) {
  const Level& level = *setup.level;
  shots.clear();
  const auto cost_ns = [&](std::size_t id) { return traffic.vehicles.in(id).size() * kDriveNs; };
  fork.each(level.grid.count(), cost_ns, [&](std::size_t partition) {
    for (const Vehicle& vehicle : traffic.vehicles.in(partition)) {
      Actor& actor = bodies.actors[vehicle.row];
      const EnemyKind& kind = setup.rules->enemies[actor.kind];
      float speed_mps = kind.speed_mps;
      for (const SlowArea& slow_area : sites.slow_areas.in(partition)) {
        speed_mps = std::min(
            speed_mps, kind.speed_mps * slow_area.share_at(flat(vehicle.position), vehicle.flies));
      }
      physics::Body& body = bodies.rigid[vehicle.row];
      if (vehicle.flies) {
        fly(level, body, vehicle.forward, speed_mps);
      } else {
        drive(body, vehicle.forward, way_ahead(level, routes.vehicle, vehicle),
              must_give_way(level.grid, traffic, vehicle) ? 0 : speed_mps);
      }

      const bool looks = progress.tick >= actor.reloaded_at &&
                         (progress.tick - actor.reloaded_at) % kVehicleScanTicks == 0;
      if (!looks || kind.damage <= 0 || progress.over()) continue;
      if (const Site* site = sites.nearest(level.grid, vehicle.position, kind.range_m)) {
        actor.reloaded_at = progress.tick + std::max<Tick>(1, to_ticks(kind.reload_s));
        shots.add(partition,
                  {vehicle.id, site->row, kind.damage,
                   vehicle.position + Vec3{0, kVehicleHalfM.y, 0}, site->foot + Vec3{0, 1, 0}});
      }
    }
  });
}

}  // namespace redoubt::defense
