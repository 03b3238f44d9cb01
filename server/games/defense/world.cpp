#include "server/games/defense/world.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/games/defense/apply_command.hpp"
#include "server/games/defense/shapes.hpp"

namespace redoubt::defense {

World::World(Setup match_setup, Publisher* publisher)
    : setup(std::move(match_setup)),
      carvers{nav::Carver(setup.level->foot_nav, nav::Cut::detour),
              nav::Carver(setup.level->vehicle_nav, nav::Cut::detour)},
      routers{nav::Router(setup.level->base), nav::Router(setup.level->vehicle_goal)},
      lanes(make_lanes(setup)),
      simulation(setup.level->scenery, {kShapes.begin(), kShapes.end()}, setup.physics_substeps),
      output{publisher} {
  state.progress.phase = setup.load ? Phase::running : Phase::preparing;
  state.progress.base_health = setup.rules->base_health;
  state.horde.partitions.resize(partitions);
  state.mode.script = script.initial_state();
  restore_routes({}, {});
}

BySize<nav::RouterRecord> World::record_routes() const {
  return {routers.foot.record(carvers.foot, routes.foot),
          routers.vehicle.record(carvers.vehicle, routes.vehicle)};
}

void World::restore_routes(const nav::RouterRecord& foot, const nav::RouterRecord& vehicle) {
  routers.foot.restore(foot, carvers.foot, routes.foot);
  routers.vehicle.restore(vehicle, carvers.vehicle, routes.vehicle);
  sites.indexed.reset();
  obstacles.rubble.clear();
  std::ranges::copy_if(carvers.foot.obstacles(), std::back_inserter(obstacles.rubble),
                       &nav::Obstacle::rubble);
  lanes.foot.forget();
  lanes.vehicle.forget();
}

}  // namespace redoubt::defense
