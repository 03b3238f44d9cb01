#include "loadtest/metrics/stats.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "shared/core/random.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

TEST(LatencyHistogram, IsWithinOnePercentAboveTheExactPercentile) {
  Random random(3);
  LatencyHistogram distribution;
  std::vector<double> exact_ms;
  for (int i = 0; i < 1000; ++i) {
    const auto sample = 1us * (1 + random.below(1U << (1 + random.below(24))));
    distribution.record(sample);
    exact_ms.push_back(sample / 1.0ms);
  }
  std::ranges::sort(exact_ms);
  for (const int rank : {10, 500, 990, 1000}) {
    EXPECT_GE(distribution.quantile_ms(rank / 1000.0), exact_ms[rank - 1] * 0.99999);
    EXPECT_LE(distribution.quantile_ms(rank / 1000.0), exact_ms[rank - 1] * 1.01);
  }
  EXPECT_DOUBLE_EQ(distribution.max_ms, exact_ms.back());
}

TEST(Stats, AWarmUpCountsFaultsButNotSlowness) {
  Stats second;
  second.clients = second.commands = 2;
  second.command_latency.record(1s);
  second.add_disconnect("gone");
  Stats total;
  total.add_warm_up(second);
  EXPECT_EQ(total.clients, 2U);
  EXPECT_EQ(total.disconnects, 1U);
  EXPECT_EQ(total.problems.at("disconnected: gone"), 1U);
  EXPECT_EQ(total.commands + total.command_latency.count(), 0U);
}

}  // namespace
}  // namespace redoubt::loadtest
