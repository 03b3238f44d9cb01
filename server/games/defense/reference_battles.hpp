// Short scripted matches that between them use every part of the simulation. They have their own
// map and rules, so nothing that an operator installs can change them.
#pragma once

#include <functional>
#include <vector>

#include "server/games/defense/game.hpp"

namespace redoubt::defense {

struct TimedCommand {
  Tick tick = 0;
  Command command;
};

struct ReferenceBattle {
  Setup setup;
  Tick ticks = 0;
  std::vector<TimedCommand> script;
};

// The first is the main one. The others add a steady load, and the goals that it does not have.
[[nodiscard]] std::vector<ReferenceBattle> reference_battles();

void play(const ReferenceBattle& battle, const std::function<void(const Game&)>& after_tick,
          Publisher* publisher = nullptr);

}  // namespace redoubt::defense
