// Decides whether a command is allowed, and if so carries it out.
#pragma once

#include "server/games/defense/caches.hpp"
#include "server/games/defense/commands.hpp"
#include "server/games/defense/setup.hpp"

namespace redoubt::defense {

// All that a command can change.
struct Court {
  const Setup& setup;
  Progress& progress;
  Players& players;
  Structures& structures;
  Bodies& bodies;
  Ids& ids;
  Lanes& lanes;
  bool wave_overdue = false;  // it matters only to a sale
};

[[nodiscard]] Verdict judge(const Court& court, const Command& command);

[[nodiscard]] Lanes make_lanes(const Setup& setup);

}  // namespace redoubt::defense
