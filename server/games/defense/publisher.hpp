// The game's output interface. The last two stages of a tick call a Publisher, so its work is
// forked and timed like the rest, while the game knows nothing of encodings or sockets.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/games/defense/boosts.hpp"
#include "server/games/defense/state.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::defense {

enum class EventKind : std::uint8_t {
  shot,        // `source` (a tower or a vehicle) fired from `from` and hit `to`
  launch,      // the cannon `source` lobbed a shell from `from`, aimed at `to`
  blast,       // a shell burst at `to`, with `radius_m`
  death,       // the enemy `source` died at `to`
  arrival,     // the enemy `source` struck the base at `to`
  demolition,  // the structure `source` was destroyed at `to`
};

// A visual event that leaves no trace in the state.
struct Event {
  EventKind kind = EventKind::shot;
  EntityId source = kNoEntity;
  Vec3 from{};
  Vec3 to{};
  float radius_m = 0;
};

// One tick's events.
struct Events {
  std::vector<Event> list;
  std::vector<std::string> messages;  // for every player
};

// The world at the end of a tick.
struct Scene {
  const Progress& progress;
  const Players& players;
  const Structures& structures;
  const Horde& horde;
  const Bodies& bodies;
  const Events& events;
  const Mode& mode;
  const Boosts& boosts;
};

class Publisher {
 public:
  Publisher() = default;
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  virtual ~Publisher() = default;

  // Copies what the viewers need. The scene is gone when this returns.
  virtual void capture(const Scene& scene, Fork& fork) = 0;
  // Encodes and sends the latest capture, if that has not been done. Under some schedules this
  // comes a tick late, or from another thread while the next ticks run and capture.
  virtual void publish(Fork& fork) = 0;
};

}  // namespace redoubt::defense
