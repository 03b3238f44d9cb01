#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

// The vehicles' obstacles are the structures alone, which is what builds are judged by.
void update_lanes(const Obstacles& obstacles, Lanes& lanes, Fork& fork) {
  lanes.foot.catch_up(obstacles.vehicle, fork);
  lanes.vehicle.catch_up(obstacles.vehicle, fork);
}

}  // namespace redoubt::defense
