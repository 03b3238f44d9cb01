#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

// Vehicle obstacles are only the structures, which is what builds are validated against.
void update_lanes(const Obstacles& obstacles, Lanes& lanes, Fork& fork) {
  lanes.foot.catch_up(obstacles.vehicle, fork);
  lanes.vehicle.catch_up(obstacles.vehicle, fork);
}

}  // namespace redoubt::defense
