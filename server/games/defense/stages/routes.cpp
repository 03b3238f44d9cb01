#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

void solve_routes(Routers& routers, Fork& fork) {
  if (!routers.foot.busy() && !routers.vehicle.busy()) return;
  fork.invoke([&] { routers.foot.solve_step(); }, [&] { routers.vehicle.solve_step(); });
}

}  // namespace redoubt::defense
