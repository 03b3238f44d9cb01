#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

void capture_scene(const Progress& progress, const Players& players, const Structures& structures,
                   const Horde& horde, const Bodies& bodies, const Events& events, Output& output,
                   Fork& fork) {
  if (output.publisher == nullptr) return;
  output.publisher->capture({progress, players, structures, horde, bodies, events}, fork);
}

void publish_scene(Output& output, Fork& fork) {
  if (output.publisher != nullptr) output.publisher->publish(fork);
}

}  // namespace redoubt::defense
