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
      routers{nav::Router(setup.level->foot_nav, setup.level->base),
              nav::Router(setup.level->vehicle_nav, setup.level->vehicle_goal)},
      lanes(make_lanes(*setup.level, *setup.rules)),
      simulation(setup.level->scenery, {kShapes.begin(), kShapes.end()}, setup.physics_substeps),
      audience{publisher} {
  state.progress.phase = setup.load ? Phase::running : Phase::preparing;
  state.progress.base_health = setup.rules->base_health;
  state.horde.troops.resize(partitions);
  SerialFork fork;
  routers.foot.restore({}, routes.foot, fork);
  routers.vehicle.restore({}, routes.vehicle, fork);
}

}  // namespace redoubt::game
