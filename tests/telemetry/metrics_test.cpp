#include "server/telemetry/metrics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

namespace redoubt::telemetry {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::string_view, 2> kStages{"ai", "physics"};

double value_of(const std::string& text, const std::string& series) {
  const std::size_t at = text.find("\n" + series + " ");
  return at == std::string::npos ? -1 : std::stod(text.substr(at + series.size() + 2));
}

engine::TickTiming timing() { return {.wall = 32ms, .stages = {{"ai", 8us}, {"physics", 30ms}}}; }

TEST(Metrics, HaveEverySeriesFromTheStart) {
  Metrics metrics(kStages);
  const std::string before = metrics.scrape({});
  for (const char* series :
       {"redoubt_tick_duration_seconds_count",
        R"(redoubt_stage_duration_seconds_count{stage="ai"})", "redoubt_ticks_late_total",
        "redoubt_ticks_skipped_total", "redoubt_matches", "redoubt_clients",
        R"(redoubt_entities{kind="enemy"})", "redoubt_sent_bytes_total"}) {
    EXPECT_EQ(value_of(before, series), 0) << series;
  }
  metrics.record_tick(timing(), true);
  EXPECT_EQ(std::ranges::count(metrics.scrape({1, 2, 3, 4, 5, 6}), '\n'),
            std::ranges::count(before, '\n'));
}

TEST(Metrics, TimeEachStageUnderItsOwnName) {
  Metrics metrics(kStages);
  metrics.record_tick(timing(), false);
  const std::string text = metrics.scrape({});
  EXPECT_DOUBLE_EQ(value_of(text, R"(redoubt_stage_duration_seconds_sum{stage="ai"})"), 8e-6);
  EXPECT_DOUBLE_EQ(value_of(text, R"(redoubt_stage_duration_seconds_sum{stage="physics"})"), 0.03);
  EXPECT_EQ(value_of(text, R"(redoubt_stage_duration_seconds_bucket{stage="ai",le="1e-05"})"), 1);
  EXPECT_EQ(value_of(text, R"(redoubt_tick_duration_seconds_bucket{le="0.031"})"), 0);
  EXPECT_EQ(value_of(text, R"(redoubt_tick_duration_seconds_bucket{le="0.0333"})"), 1);
}

TEST(Metrics, CountASkippedTickAsLate) {
  Metrics metrics(kStages);
  metrics.record_tick(timing(), false);
  metrics.record_tick(timing(), true);
  metrics.record_skipped(4);
  const std::string text = metrics.scrape({});
  EXPECT_EQ(value_of(text, "redoubt_ticks_skipped_total"), 4);
  EXPECT_EQ(value_of(text, "redoubt_ticks_late_total"), 5);
}

TEST(Metrics, DoNotCountBytesAgainAtEachScrape) {
  Metrics metrics(kStages);
  EXPECT_EQ(value_of(metrics.scrape({.sent_bytes = 70}), "redoubt_sent_bytes_total"), 70);
  EXPECT_EQ(value_of(metrics.scrape({.sent_bytes = 100}), "redoubt_sent_bytes_total"), 100);
}

}  // namespace
}  // namespace redoubt::telemetry
