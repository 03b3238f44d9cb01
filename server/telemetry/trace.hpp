// Timings as a trace for Chrome's about:tracing or Perfetto.
#pragma once

#include <span>
#include <string>

#include "server/engine/timing.hpp"

namespace redoubt::telemetry {

// One complete event for each task, named after its stage, on a track for each worker.
[[nodiscard]] std::string to_chrome_trace(std::span<const engine::TickTiming> ticks);

}  // namespace redoubt::telemetry
