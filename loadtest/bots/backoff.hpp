// When to try again after a failure, on the browser client's schedule.
#pragma once

#include <algorithm>
#include <optional>

#include "loadtest/metrics/latency_histogram.hpp"
#include "shared/core/random.hpp"

namespace redoubt::loadtest {

class Backoff {
 public:
  // The delay doubles from 250 ms to 1 s, and is 5 s after 120 failures. Up to half of it is taken
  // off at random, so that clients do not return in step. None once `patience` has passed since the
  // first failure.
  [[nodiscard]] std::optional<Clock::time_point> retry_at(Clock::time_point now,
                                                          Clock::duration patience, Random random) {
    using namespace std::chrono_literals;
    if (failures_++ == 0) first_failure_ = now;
    if (now - first_failure_ >= patience) return std::nullopt;
    const Clock::duration delay = failures_ > 120 ? 5s : 250ms * (1 << std::min(failures_ - 1, 2));
    return now + std::chrono::round<Clock::duration>(delay * (1 - (random.unit() / 2.0)));
  }

  [[nodiscard]] int failures() const { return failures_; }

 private:
  int failures_ = 0;
  Clock::time_point first_failure_;
};

}  // namespace redoubt::loadtest
