// A script's named timers, which count ticks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/script/arguments.hpp"
#include "server/script/state.hpp"

namespace redoubt::script {

// These are `script.set_timer` and `script.cancel_timer`.
void set_timer(std::vector<Timer>& timers, Tick now, const Arguments& arguments);
void cancel_timer(std::vector<Timer>& timers, const Arguments& arguments);

// Returns the name of the first that is due, and restarts or removes it.
[[nodiscard]] std::optional<std::string> take_due_timer(std::vector<Timer>& timers, Tick now);

}  // namespace redoubt::script
