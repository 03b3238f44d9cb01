// When to try again after a failure, on the browser client's schedule.
#pragma once

#include <algorithm>
#include <optional>

#include "loadtest/metrics/latency_histogram.hpp"
#include "shared/core/random.hpp"

namespace redoubt::loadtest {

class Backoff {
 public:
  // The first retry is at once. Then the delay doubles from 250 ms to 1 s, and is 5 s after 120
  // failures. Up to half of it is taken off at random, so that clients do not return in step. None
  // once the outage has lasted for `patience`.
  [[nodiscard]] std::optional<Clock::time_point> retry_at(Clock::time_point now,
                                                          Clock::duration patience, Random random) {
    using namespace std::chrono_literals;
    if (!outage_began_) outage_began_ = now;
    if (now - *outage_began_ >= patience) return std::nullopt;
    const int earlier = failures_++;
    if (earlier == 0) return now;
    const Clock::duration delay = earlier > 120 ? 5s : 250ms * (1 << std::min(earlier - 1, 2));
    return now + std::chrono::round<Clock::duration>(delay * (1 - (random.unit() / 2.0)));
  }

  // Call it for each snapshot. The delays start afresh only once a socket has worked for 5 s.
  void on_snapshot(Clock::time_point now) {
    if (outage_began_) returned_ = now;
    outage_began_.reset();
    if (now - returned_ >= std::chrono::seconds(5)) failures_ = 0;
  }

  [[nodiscard]] bool is_out() const { return outage_began_.has_value(); }
  [[nodiscard]] int failures() const { return failures_; }

 private:
  int failures_ = 0;
  std::optional<Clock::time_point> outage_began_;
  Clock::time_point returned_;
};

}  // namespace redoubt::loadtest
