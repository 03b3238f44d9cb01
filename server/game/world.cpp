#include "server/game/world.hpp"

#include <algorithm>
#include <utility>

#include "server/game/shapes.hpp"

namespace redoubt::game {
namespace {

Lanes make_lanes(const Level& level, const Rules& rules) {
  const bool has_vehicles = std::ranges::count(rules.enemies, Gait::vehicle, &EnemyKind::gait) > 0;
  BySize<std::vector<Vec3>> starts;
  for (const Spawn& spawn : level.spawns) {
    starts.foot.push_back(spawn.at);
    if (has_vehicles && spawn.vehicles_at) starts.vehicle.push_back(*spawn.vehicles_at);
  }
  return {{nav::Lanes(level.foot_nav, level.base, starts.foot),
           nav::Lanes(level.vehicle_nav, level.vehicle_goal, starts.vehicle)}};
}

}  // namespace

World::World(Setup match_setup, Publisher* publisher)
    : setup(std::move(match_setup)),
      carvers{nav::Carver(setup.level->foot_nav, nav::Cut::detour),
              nav::Carver(setup.level->vehicle_nav, nav::Cut::detour)},
      routers{nav::Router(setup.level->base), nav::Router(setup.level->vehicle_goal)},
      lanes(make_lanes(*setup.level, *setup.rules)),
      simulation(setup.level->scenery, {kShapes.begin(), kShapes.end()}, setup.physics_substeps),
      audience{publisher} {
  state.progress.phase = setup.load ? Phase::running : Phase::preparing;
  state.progress.base_health = setup.rules->base_health;
  state.horde.troops.resize(partitions);
  restore_routes({}, {});
}

BySize<nav::RouterRecord> World::record_routes() const {
  return {routers.foot.record(carvers.foot, routes.foot),
          routers.vehicle.record(carvers.vehicle, routes.vehicle)};
}

void World::restore_routes(const nav::RouterRecord& foot, const nav::RouterRecord& vehicle) {
  routers.foot.restore(foot, carvers.foot, routes.foot);
  routers.vehicle.restore(vehicle, carvers.vehicle, routes.vehicle);
  lanes.foot.forget();
  lanes.vehicle.forget();
}

}  // namespace redoubt::game
