#include "server/game/stages/stages.hpp"

namespace redoubt::game {

void rebuild_tiles(const Obstacles& obstacles, Carvers& carvers, Tally& tally, Fork& fork) {
  carvers.foot.carve(obstacles.foot, fork);
  carvers.vehicle.carve(obstacles.vehicle, fork);
  tally.tiles_rebuilt += carvers.foot.rebuilt().size() + carvers.vehicle.rebuilt().size();
}

}  // namespace redoubt::game
