#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

// Builds are validated against the structures alone.
void update_lanes(const Obstacles& obstacles, Lanes& lanes, Fork& fork) {
  if (!obstacles.may_have_changed) return;
  lanes.foot.catch_up(obstacles.structures, fork);
  lanes.vehicle.catch_up(obstacles.structures, fork);
}

}  // namespace redoubt::defense
