// Runs one scene over a range of thread counts, schedules or enemy counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "server/bench/run.hpp"

namespace redoubt::bench {

// The most lines that a chart can distinguish. It shows two axes: one as lines, and one along x.
inline constexpr std::size_t kMaxSweepValues = 8;
inline constexpr int kMaxSweepAxes = 2;
inline constexpr int kMaxBenchThreads = 256;

// An empty axis is not swept: it keeps the value in `base`. Numbers ascend, and `serial` is first.
struct Sweep {
  BenchRun base;
  std::vector<std::uint32_t> enemies;
  std::vector<std::uint32_t> threads;
  std::vector<engine::Schedule> schedules;
};

// Takes "threads", "schedules" or "enemies", alone or as in "threads=1,2,8".
[[nodiscard]] Result<> add_axis(Sweep& sweep, std::string_view text);

struct SweepPoint {
  BenchRun run;
  BenchReport report;
  double speed_up = 1;  // in ticks a minute: over `serial` if schedules are swept, or else over the
                        // fewest threads
  std::vector<double> mean_ms_by_round;
  // Whether noise could explain the speed-up. One round cannot show that it could not.
  std::optional<bool> is_within_noise;

  // The difference between the slowest and fastest rounds, as a share of the median.
  [[nodiscard]] double spread() const;
};

// Sets the point's speed-up over the baseline. That is within the noise if their rounds overlap, or
// if it is more than the extra threads and the machine's `cores` can account for.
void compare(SweepPoint& point, const SweepPoint& baseline, int cores);

using SweepProgress = std::function<void(const BenchRun& next)>;

// Each round runs every point once, so that a drifting machine slows all alike. A point reports
// its median round. They are ordered by enemies, then threads, then schedule.
[[nodiscard]] Result<std::vector<SweepPoint>> run_sweep(const Sweep& sweep, int rounds,
                                                        const SweepProgress& progress = {});

// Fails if two points with the same enemies ended in different states.
[[nodiscard]] Result<> check_hashes(const std::vector<SweepPoint>& points);

}  // namespace redoubt::bench
