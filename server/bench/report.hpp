// The results of one `redoubt bench` run, and their formatting as JSON or a table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/bench/density.hpp"
#include "server/engine/timing.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::bench {

struct Quantiles {
  double mean = 0;
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

struct StageReport {
  std::string_view name;
  Quantiles wall_ms;
  Quantiles work_ms;
  Quantiles span_ms;
};

// What one viewer was sent since it joined, its first whole frames included.
struct Reception {
  std::uint64_t snapshots = 0;
  std::uint64_t bytes = 0;
  std::uint64_t enemy_updates = 0;  // positions that the snapshots refreshed
  std::uint64_t desyncs = 0;
  Tick ticks = 0;
  // The furthest along the ground that a decoded soldier stood from the true one, if any was seen.
  std::optional<float> worst_error_m;
};

// Over the measured ticks.
struct RallyTotals {
  std::size_t cars = 0;
  std::uint64_t captures = 0;
  std::uint64_t car_contacts = 0;
  double speed_mps = 0;  // the cars' mean at the end
};

// At the end of the measured ticks.
struct AssaultTotals {
  Density density;
  std::size_t towers = 0;
  std::size_t structures = 0;
  std::size_t vehicles = 0;
  std::uint64_t checkpoints = 0;
  std::uint64_t storage_errors = 0;
};

struct BenchReport {
  int threads = 1;
  Quantiles tick_ms;
  std::vector<StageReport> stages;
  // Of the median tick. Waiting is the time that threads had no task, summed over them.
  double work_ms = 0;
  double span_ms = 0;
  double wait_ms = 0;
  double work_over_span = 0;  // the median over all ticks, which is steadier than any one tick
  std::size_t enemies_min = 0;
  std::size_t bodies_awake_min = 0;
  defense::Totals totals;            // over the measured ticks
  std::optional<RallyTotals> rally;  // in place of the enemies and those totals
  std::optional<AssaultTotals> assault;
  std::uint64_t bytes_published = 0;
  std::optional<Reception> reception;
  std::uint64_t state_hash = 0;
  double peak_rss_mb = 0;

  [[nodiscard]] double ticks_per_minute() const { return 60'000 / tick_ms.mean; }
};

[[nodiscard]] double to_ms(engine::Duration duration);
// There must be at least one value.
[[nodiscard]] Quantiles quantiles_of(std::vector<double> values);
// A report with only its times filled in.
[[nodiscard]] BenchReport summarise(std::span<const engine::TickTiming> ticks, int threads);

[[nodiscard]] nlohmann::ordered_json to_json(const BenchReport& report);
[[nodiscard]] std::string to_table(const BenchReport& report);

}  // namespace redoubt::bench
