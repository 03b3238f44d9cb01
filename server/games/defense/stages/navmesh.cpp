#include <algorithm>

#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

bool can_have_vehicles(const Setup& setup) {
  return (!setup.load || setup.load->vehicles > 0) &&
         std::ranges::count(setup.rules->enemies, Gait::vehicle, &EnemyKind::gait) > 0;
}

}  // namespace

// A mesh that nobody will drive on stays as it was baked, and so its field is never solved again.
void rebuild_tiles(const Setup& setup, const Obstacles& obstacles, Carvers& carvers, Totals& totals,
                   Fork& fork) {
  if (!obstacles.may_have_changed) return;
  carvers.foot.carve(obstacles.both, fork);
  if (can_have_vehicles(setup)) carvers.vehicle.carve(obstacles.structures, fork);
  totals.tiles_rebuilt += carvers.foot.rebuilt().size() + carvers.vehicle.rebuilt().size();
}

}  // namespace redoubt::defense
