// A rate limiter that allows an initial burst and then a steady rate.
#pragma once

#include <algorithm>
#include <chrono>

#include "server/net/limits.hpp"

namespace redoubt::net {

class TokenBucket {
 public:
  TokenBucket(double burst, double per_second)
      : burst_(burst), per_second_(per_second), tokens_(burst) {}

  [[nodiscard]] bool has_token(Clock::time_point now) {
    const std::chrono::duration<double> waited = now - refilled_;
    tokens_ = std::min(burst_, tokens_ + (waited.count() * per_second_));
    refilled_ = now;
    return tokens_ >= 1;
  }

  [[nodiscard]] bool take(Clock::time_point now) {
    if (!has_token(now)) return false;
    tokens_ -= 1;
    return true;
  }

 private:
  double burst_;
  double per_second_;
  double tokens_;
  Clock::time_point refilled_;
};

}  // namespace redoubt::net
