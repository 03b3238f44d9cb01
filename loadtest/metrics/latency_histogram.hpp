// Percentiles of any number of durations, in fixed memory and to within one percent. Histograms
// can be merged exactly, which percentiles cannot.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace redoubt::loadtest {

using Clock = std::chrono::steady_clock;

[[nodiscard]] constexpr double seconds_in(Clock::duration span) {
  return std::chrono::duration<double>(span).count();
}

struct LatencyHistogram {
  // Each bucket ends one percent above the last, from a microsecond to several hours. Stored
  // reports depend on these edges.
  static constexpr std::size_t kBuckets = 2400;
  [[nodiscard]] static double upper_edge_ms(std::size_t bucket);

  void record(Clock::duration sample);
  void add(const LatencyHistogram& other);

  [[nodiscard]] std::uint64_t count() const;
  // The value that this share of the samples do not exceed. It errs upwards, and is zero without
  // samples.
  [[nodiscard]] double quantile_ms(double share) const;

  std::array<std::uint64_t, kBuckets> buckets{};
  double sum_ms = 0;
  double max_ms = 0;
};

}  // namespace redoubt::loadtest
