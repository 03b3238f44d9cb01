// One HTML page that compares the threading models on this machine.
#pragma once

#include <string>

#include "server/bench/sweep.hpp"

namespace redoubt::bench {

struct Comparison {
  Sweep schedules;
  std::vector<SweepPoint> by_schedule;
  Sweep threads;
  std::vector<SweepPoint> by_threads;
  engine::TickTiming median_tick;  // with its tasks
};

// Runs the scene under every schedule, on up to kMaxSweepValues thread counts from one to the run's
// own, and once more for a trace. It fails if any two runs end in different states.
[[nodiscard]] Result<Comparison> compare_models(const BenchRun& run, int rounds,
                                                const SweepProgress& progress = {});

[[nodiscard]] std::string to_html(const Comparison& comparison);

}  // namespace redoubt::bench
