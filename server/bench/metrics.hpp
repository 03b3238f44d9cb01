// `redoubt bench --metrics-cost`: what the server's metrics add to a scene's tick.
#pragma once

#include <string>

#include "server/bench/run.hpp"

namespace redoubt::bench {

// Medians.
struct MetricsCost {
  double tick_us = 0;
  double stopwatch_us = 0;  // of the tick's own work: reading the clock for its stages and tasks
  double record_us = 0;     // after the tick: counting it into the histograms
  double scrape_us = 0;     // on the I/O thread, once for all matches
};

// Like the server, it runs a small match on one thread, whatever the schedule.
[[nodiscard]] Result<MetricsCost> measure_metrics_cost(const BenchRun& run);
[[nodiscard]] std::string describe(const MetricsCost& cost, bool as_json);

}  // namespace redoubt::bench
