// A script's named timers, which count ticks.
#pragma once

#include <string>
#include <vector>

#include "server/script/arguments.hpp"
#include "server/script/state.hpp"

namespace redoubt::script {

// These are `script.set_timer` and `script.cancel_timer`.
void set_timer(std::vector<Timer>& timers, Tick now, const Arguments& arguments);
void cancel_timer(std::vector<Timer>& timers, const Arguments& arguments);

// Returns the names of those that are due, in the order they were set, and restarts or removes
// them.
[[nodiscard]] std::vector<std::string> take_due_timers(std::vector<Timer>& timers, Tick now);

}  // namespace redoubt::script
