// A running match's timings, as one file for both a trace viewer and a table.
#pragma once

#include <span>
#include <string>

#include "server/engine/timing.hpp"

namespace redoubt::admin {

// Chrome's trace format, with one more key, "summary": the tick and then each stage, the slowest
// first. There must be at least one tick.
[[nodiscard]] std::string to_live_trace(std::span<const engine::TickTiming> ticks);

}  // namespace redoubt::admin
