#include "server/game/stages/stages.hpp"
#include "server/game/timetable.hpp"

namespace redoubt::game {

void capture_scene(const Setup& setup, const Progress& progress, const Players& players,
                   const Structures& structures, const Horde& horde, const Bodies& bodies,
                   const Tally& tally, const Events& events, Audience& audience, Fork& fork) {
  if (audience.publisher == nullptr) return;
  const bool all_entered = all_have_entered(setup, progress, tally);
  audience.publisher->capture({progress, players, structures, horde, bodies, events, all_entered},
                              fork);
}

void publish_scene(Audience& audience, Fork& fork) {
  if (audience.publisher != nullptr) audience.publisher->publish(fork);
}

}  // namespace redoubt::game
