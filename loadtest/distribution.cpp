#include "loadtest/distribution.hpp"

#include <algorithm>
#include <cmath>

namespace redoubt::loadtest {
namespace {

constexpr double kFirstEdgeMs = 1e-3;
constexpr double kGrowth = 1.01;

}  // namespace

void Distribution::record(std::chrono::steady_clock::duration sample) {
  const double ms = std::chrono::duration<double, std::milli>(sample).count();
  const double bucket = std::ceil(std::log(std::max(ms / kFirstEdgeMs, 1.0)) / std::log(kGrowth));
  ++buckets_.at(std::min(static_cast<std::size_t>(bucket), buckets_.size() - 1));
  ++count_;
  max_ms_ = std::max(max_ms_, ms);
}

double Distribution::quantile_ms(double share) const {
  const double rank = share * static_cast<double>(count_);
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket + 1 < buckets_.size(); ++bucket) {
    seen += buckets_.at(bucket);
    if (static_cast<double>(seen) >= rank) {
      return std::min(max_ms_, kFirstEdgeMs * std::pow(kGrowth, static_cast<double>(bucket)));
    }
  }
  return max_ms_;
}

}  // namespace redoubt::loadtest
