#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

void step_bodies(const Sites& sites, Bodies& bodies, physics::Simulation& simulation, Fork& fork) {
  simulation.step(bodies.rigid, sites.fixtures, fork);
}

}  // namespace redoubt::defense
