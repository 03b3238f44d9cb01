#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

void capture_scene(const Progress& progress, const Players& players, const Structures& structures,
                   const Horde& horde, const Bodies& bodies, const Events& events, const Mode& mode,
                   const Boosts& boosts, Output& output, Fork& fork) {
  if (output.publisher == nullptr) return;
  output.publisher->capture({progress, players, structures, horde, bodies, events, mode, boosts},
                            fork);
}

void publish_scene(Output& output, Fork& fork) {
  if (output.publisher != nullptr) output.publisher->publish(fork);
}

}  // namespace redoubt::defense
