#include "loadtest/metrics/server_metrics.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace redoubt::loadtest {
namespace {

// Half of the ticks take up to 1 ms and the others up to 3; the one stage takes 0.5 ms.
Samples scrape(int ticks, int late, int skipped, double cpu_s, double memory_mb) {
  return parse_metrics(fmt::format(R"(# HELP redoubt_build_info A "comment" 7
redoubt_build_info{{version="1.2 beta"}} 1
redoubt_tick_duration_seconds_count {0}
redoubt_tick_duration_seconds_sum {1}
redoubt_tick_duration_seconds_bucket{{le="0.001"}} {2}
redoubt_tick_duration_seconds_bucket{{le="3e-03"}} {0}
redoubt_tick_duration_seconds_bucket{{le="+Inf"}} {0}
redoubt_stage_duration_seconds_count{{stage="ai"}} {0}
redoubt_stage_duration_seconds_sum{{stage="ai"}} {3}
redoubt_stage_duration_seconds_bucket{{stage="ai",le="0.001"}} {0}
redoubt_stage_duration_seconds_count{{stage="a.b"}} {0}
redoubt_stage_duration_seconds_count{{stage="unused"}} 0
redoubt_ticks_late_total {4} 1700000000000
redoubt_ticks_skipped_total {5}
process_cpu_seconds_total {6}
process_resident_memory_bytes {7}
redoubt_threads NaN
torn)",
                                   ticks, ticks * 0.002, ticks / 2, ticks * 0.0005, late, skipped,
                                   cpu_s, memory_mb * 1e6));
}

TEST(ServerMetrics, MeasuresWhatHappenedAfterTheWarmUp) {
  ServerMetrics metrics("ops", 10);
  metrics.add(0, scrape(100, 50, 0, 1, 900));
  metrics.add(10, scrape(200, 90, 0, 9, 100));
  metrics.add(20, scrape(390, 110, 10, 14, 120));
  const ServerReport report = metrics.report();
  EXPECT_EQ(report.version, "1.2 beta");
  EXPECT_DOUBLE_EQ(report.figures.at("late_ticks_percent"), 10);
  EXPECT_DOUBLE_EQ(report.figures.at("cpu_cores"), 0.5);
  EXPECT_DOUBLE_EQ(report.figures.at("memory_mb"), 120);
  EXPECT_NEAR(report.figures.at("tick_ms.mean"), 2, 1e-9);
  EXPECT_NEAR(report.figures.at("tick_ms.p99"), 2.96, 1e-9);
  EXPECT_NEAR(report.figures.at("stage_ms.ai.mean"), 0.5, 1e-9);
  EXPECT_NEAR(report.figures.at("stage_ms.ai.p99"), 0.99, 1e-9);
  EXPECT_NEAR(report.histograms.at("tick_ms").quantile_ms(0.75), 2, 1e-9);
  EXPECT_EQ(report.figures.size(), 7U);
  EXPECT_DOUBLE_EQ(report.timeline.at("late_ticks_percent").at(0).y, 40);
}

TEST(ServerMetrics, CountsOnAcrossARestart) {
  ServerMetrics metrics("ops", 0);
  metrics.add(0, scrape(1000, 500, 0, 50, 1));
  metrics.add(1, scrape(1100, 500, 0, 51, 1));
  metrics.add(2, scrape(100, 10, 0, 1, 1));
  EXPECT_DOUBLE_EQ(metrics.report().figures.at("late_ticks_percent"), 5);
}

TEST(ServerMetrics, TellsALeakFromMemoryThatFillsAndThenStays) {
  const auto growth = [](double (*memory_mb)(int second)) {
    ServerMetrics metrics("ops", 0);
    for (int second = 0; second < 100; ++second)
      metrics.add(second, scrape(0, 0, 0, 0, memory_mb(second)));
    return metrics.report().figures.at("memory_growth_percent");
  };
  EXPECT_DOUBLE_EQ(growth([](int second) { return second < 25 ? 4.0 * second : 100; }), 0);
  EXPECT_NEAR(growth([](int second) { return 63.0 + second; }), 50, 1e-9);
}

}  // namespace
}  // namespace redoubt::loadtest
