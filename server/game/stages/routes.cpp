#include "server/game/stages/stages.hpp"

namespace redoubt::game {

void solve_routes(Routers& routers, Fork& fork) {
  if (!routers.foot.busy() && !routers.vehicle.busy()) return;
  fork.both([&] { routers.foot.solve_step(); }, [&] { routers.vehicle.solve_step(); });
}

}  // namespace redoubt::game
