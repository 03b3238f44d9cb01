#include "loadtest/metrics/latency_histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace redoubt::loadtest {
namespace {

constexpr double kFirstEdgeMs = 1e-3;
constexpr double kGrowth = 1.01;

}  // namespace

double LatencyHistogram::upper_edge_ms(std::size_t bucket) {
  return kFirstEdgeMs * std::pow(kGrowth, static_cast<double>(bucket));
}

void LatencyHistogram::record(Clock::duration sample) {
  const double ms = std::chrono::duration<double, std::milli>(sample).count();
  const double bucket = std::ceil(std::log(std::max(ms / kFirstEdgeMs, 1.0)) / std::log(kGrowth));
  ++buckets.at(std::min(static_cast<std::size_t>(bucket), kBuckets - 1));
  sum_ms += ms;
  max_ms = std::max(max_ms, ms);
}

void LatencyHistogram::add(const LatencyHistogram& other) {
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket)
    buckets[bucket] += other.buckets[bucket];
  sum_ms += other.sum_ms;
  max_ms = std::max(max_ms, other.max_ms);
}

std::uint64_t LatencyHistogram::count() const {
  return std::accumulate(buckets.begin(), buckets.end(), std::uint64_t{0});
}

double LatencyHistogram::quantile_ms(double share) const {
  // Without the margin, 99.9% of 1,000 samples would round to just over 999.
  const double rank = share * static_cast<double>(count()) * (1 - 1e-14);
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket + 1 < kBuckets; ++bucket) {
    seen += buckets[bucket];
    if (static_cast<double>(seen) >= rank) return std::min(max_ms, upper_edge_ms(bucket));
  }
  return max_ms;
}

}  // namespace redoubt::loadtest
