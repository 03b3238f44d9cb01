// Percentiles of any number of durations, in fixed memory and to within one percent.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace redoubt::loadtest {

class Distribution {
 public:
  void record(std::chrono::steady_clock::duration sample);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double max_ms() const { return max_ms_; }
  // What this share of the samples do not exceed. It errs upwards, and is zero without samples.
  [[nodiscard]] double quantile_ms(double share) const;

 private:
  // Each bucket ends one percent above the last, from a microsecond to several hours.
  std::array<std::uint64_t, 2400> buckets_{};
  std::uint64_t count_ = 0;
  double max_ms_ = 0;
};

}  // namespace redoubt::loadtest
