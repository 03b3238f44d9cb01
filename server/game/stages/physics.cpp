#include "server/game/stages/stages.hpp"

namespace redoubt::game {

void step_bodies(const Sites& sites, Bodies& bodies, physics::Simulation& simulation, Fork& fork) {
  simulation.step(bodies.rigid, sites.fixtures, fork);
}

}  // namespace redoubt::game
