#include "server/game/stages/stages.hpp"

namespace redoubt::game {

void rebuild_tiles(const Obstacles& obstacles, Routers& routers, Tally& tally, Fork& fork) {
  tally.tiles_rebuilt += routers.foot.carve(obstacles.foot, fork);
  tally.tiles_rebuilt += routers.vehicle.carve(obstacles.vehicle, fork);
}

}  // namespace redoubt::game
