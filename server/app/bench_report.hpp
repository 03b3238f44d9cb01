// Measures a scene tick by tick, and words the result as JSON or as a table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/app/bench_scene.hpp"

namespace redoubt::app {

struct Quantiles {
  double mean = 0;
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

struct StageReport {
  std::string_view name;
  Quantiles wall_ms;
  double work_ms = 0;  // medians
  double span_ms = 0;
};

struct BenchReport {
  int threads = 1;
  Quantiles tick_ms;
  std::vector<StageReport> stages;
  // Of the median tick. Waiting is the time that threads had no task, summed over them.
  double work_ms = 0;
  double span_ms = 0;
  double wait_ms = 0;
  std::size_t enemies_min = 0;
  std::size_t bodies_awake_min = 0;
  game::Tally tally;  // over the measured ticks
  std::uint64_t bytes_published = 0;
  std::uint64_t state_hash = 0;
  double peak_rss_mb = 0;
};

// Only a trace needs each task, and a long run has millions.
enum class Keep : std::uint8_t { totals, tasks };

// Runs the ticks flat out in the caller's pool. `timings` gets one for each.
[[nodiscard]] BenchReport measure(Scene& scene, Tick ticks, const engine::Schedule& schedule,
                                  int threads, std::vector<engine::TickTiming>& timings, Keep keep);

[[nodiscard]] std::string to_json(const BenchReport& report);
[[nodiscard]] std::string to_table(const BenchReport& report);

}  // namespace redoubt::app
