#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

void capture_scene(const Progress& progress, const Players& players, const Structures& structures,
                   const Horde& horde, const Bodies& bodies, const Events& events,
                   Audience& audience, Fork& fork) {
  if (audience.publisher == nullptr) return;
  audience.publisher->capture({progress, players, structures, horde, bodies, events}, fork);
}

void publish_scene(Audience& audience, Fork& fork) {
  if (audience.publisher != nullptr) audience.publisher->publish(fork);
}

}  // namespace redoubt::defense
