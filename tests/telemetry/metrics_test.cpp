#include "server/telemetry/metrics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <thread>

#include "tests/support/wine.hpp"

namespace redoubt::telemetry {
namespace {

using namespace std::chrono_literals;

const std::vector<GameStages> kStages{{"war", {"ai", "physics"}}, {"golf", {"physics"}}};

double value_of(const std::string& text, const std::string& series) {
  const std::size_t at = text.find("\n" + series + " ");
  return at == std::string::npos ? -1 : std::stod(text.substr(at + series.size() + 2));
}

engine::TickTiming timing() { return {.wall = 32ms, .stages = {{"ai", 8us}, {"physics", 30ms}}}; }

TEST(Metrics, HaveEverySeriesFromTheStart) {
  Metrics metrics(kStages, 2);
  const std::string before = metrics.scrape({});
  for (const char* series :
       {"redoubt_tick_duration_seconds_count",
        R"(redoubt_stage_duration_seconds_count{stage="ai"})", "redoubt_ticks_late_total",
        "redoubt_ticks_skipped_total", "redoubt_matches", "redoubt_clients",
        R"(redoubt_entities{kind="enemy"})", "redoubt_sent_bytes_total"}) {
    EXPECT_EQ(value_of(before, series), 0) << series;
  }
  metrics.ticks().record(timing(), {.late = true});
  EXPECT_EQ(std::ranges::count(metrics.scrape({1, {}, 2, 3, 4, 5, 6}), '\n'),
            std::ranges::count(before, '\n'));
}

TEST(Metrics, TimeEachStageUnderItsOwnName) {
  Metrics metrics(kStages, 2);
  metrics.ticks().record(timing(), {});
  const std::string text = metrics.scrape({});
  EXPECT_DOUBLE_EQ(value_of(text, R"(redoubt_stage_duration_seconds_sum{stage="ai"})"), 8e-6);
  EXPECT_DOUBLE_EQ(value_of(text, R"(redoubt_stage_duration_seconds_sum{stage="physics"})"), 0.03);
  EXPECT_EQ(value_of(text, R"(redoubt_stage_duration_seconds_bucket{stage="ai",le="1e-05"})"), 1);
  EXPECT_EQ(value_of(text, R"(redoubt_tick_duration_seconds_bucket{le="0.031"})"), 0);
  EXPECT_EQ(value_of(text, R"(redoubt_tick_duration_seconds_bucket{le="0.0333"})"), 1);
}

TEST(Metrics, CountASkippedTickAsLate) {
  Metrics metrics(kStages, 2);
  metrics.ticks().record(timing(), {});
  metrics.ticks().record(timing(), {.late = true});
  metrics.ticks().record_skipped(4);
  const std::string text = metrics.scrape({});
  EXPECT_EQ(value_of(text, "redoubt_ticks_skipped_total"), 4);
  EXPECT_EQ(value_of(text, "redoubt_ticks_late_total"), 5);
}

TEST(Metrics, CountAValueOnABoundInThatBucketAndAHugeOneInTheLast) {
  Metrics metrics(kStages, 2);
  for (const engine::Duration lateness :
       std::array<engine::Duration, 4>{-1ns, 1ms, 1ms + 1ns, 1h}) {
    metrics.ticks().record(timing(), {.lateness = lateness});
  }
  const std::string text = metrics.scrape({});
  EXPECT_EQ(value_of(text, R"(redoubt_tick_lateness_seconds_bucket{le="0.0005"})"), 1);
  EXPECT_EQ(value_of(text, R"(redoubt_tick_lateness_seconds_bucket{le="0.001"})"), 2);
  EXPECT_EQ(value_of(text, R"(redoubt_tick_lateness_seconds_bucket{le="2.5"})"), 3);
  EXPECT_EQ(value_of(text, R"(redoubt_tick_lateness_seconds_bucket{le="+Inf"})"), 4);
  EXPECT_NEAR(value_of(text, "redoubt_tick_lateness_seconds_sum"), 3600.002, 1e-6);
}

TEST(Metrics, CountAStageByItsNameWhereverItsGameListsIt) {
  Metrics metrics(kStages, 1);
  metrics.ticks().record({.stages = {{"physics", 2ms}}}, {.game = "golf"});
  const std::string text = metrics.scrape({});
  EXPECT_EQ(value_of(text, R"(redoubt_stage_duration_seconds_count{stage="physics"})"), 1);
  EXPECT_EQ(value_of(text, R"(redoubt_stage_duration_seconds_count{stage="ai"})"), 0);
}

TEST(Metrics, CountEachGameApartToo) {
  Metrics metrics(kStages, 1);
  metrics.ticks().record(timing(), {.game = "war"});
  metrics.ticks().record({.wall = 3ms, .stages = {{"physics", 2ms}}}, {.game = "golf"});
  const std::string text = metrics.scrape({.matches_by_game = {{"golf", 4}}});
  EXPECT_DOUBLE_EQ(
      value_of(text, R"(redoubt_game_stage_duration_seconds_sum{game="golf",stage="physics"})"),
      0.002);
  EXPECT_DOUBLE_EQ(value_of(text, R"(redoubt_game_tick_duration_seconds_sum{game="war"})"), 0.032);
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_tick_duration_seconds_sum"), 0.035);
  EXPECT_EQ(value_of(text, R"(redoubt_game_matches{game="golf"})"), 4);
  EXPECT_EQ(value_of(text, R"(redoubt_game_matches{game="war"})"), 0);
}

TEST(Metrics, ShowTheSlowestMatchsStagesButNotItsId) {
  const engine::Clock::time_point now{1h};
  Metrics metrics(kStages, 1);
  for (int i = 0; i < 30; ++i) {
    metrics.ticks().record({.wall = 1ms, .stages = {{"ai", 1ms}, {"physics"}}},
                           {.game = "war", .match = "small", .end = now});
    metrics.ticks().record({.wall = 9ms, .stages = {{"physics", 8ms}}},
                           {.overhead = 2ms, .game = "golf", .match = "k3v9", .end = now});
  }
  const std::string text = metrics.scrape({}, now);
  const std::string stage = "redoubt_slowest_match_stage_seconds";
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_slowest_match_update_seconds"), 0.011);
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_slowest_match_tick_seconds"), 0.009);
  EXPECT_DOUBLE_EQ(value_of(text, stage + R"({game="golf",stage="physics"})"), 0.008);
  EXPECT_EQ(value_of(text, stage + R"({game="war",stage="ai"})"), 0);
  EXPECT_EQ(text.find("k3v9"), std::string::npos);
  EXPECT_EQ(value_of(metrics.scrape({}, now + 15s), "redoubt_slowest_match_update_seconds"), 0);
}

TEST(Metrics, ShowHowALargeTickUsedThePool) {
  const auto task = [](engine::Duration length) {
    return engine::TaskTiming{.end = engine::Clock::time_point(length)};
  };
  const engine::TickTiming large{
      .wall = 20ms,
      .work = 32ms,
      .stages = {
          {.name = "ai", .work = 12ms, .tasks = {task(9ms), task(1ms), task(1ms), task(1ms)}},
          {.name = "physics", .work = 20ms, .tasks = {task(20ms)}}}};
  Metrics metrics(kStages, 2);
  metrics.ticks().record(large, {.overhead = 1ms, .threads = 2, .tiles_rebuilt = 5});
  metrics.ticks().record({.wall = 2ms, .work = 2ms, .stages = {{"ai"}, {"physics"}}}, {});
  const std::string text = metrics.scrape({});
  EXPECT_EQ(value_of(text, "redoubt_barrier_wait_seconds_count"), 1);
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_barrier_wait_seconds_sum"), 0.008);
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_partition_imbalance_ratio_sum"), 3);
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_worker_busy_seconds_total"), 0.035);
  EXPECT_EQ(value_of(text, "redoubt_tiles_rebuilt_total"), 5);
}

TEST(Metrics, CountTheHashAndCheckpointInAnUpdateButNotInItsTick) {
  Metrics metrics(kStages, 1);
  metrics.ticks().record({.wall = 14ms}, {.overhead = 9ms});
  const std::string text = metrics.scrape({});
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_tick_duration_seconds_sum"), 0.014);
  EXPECT_DOUBLE_EQ(value_of(text, "redoubt_update_duration_seconds_sum"), 0.023);
}

TEST(Metrics, LoseNoTickOfManyThreadsWhileTheyAreScraped) {
  constexpr int kThreads = 40;  // more than there are shards
  constexpr int kTicks = 500;
  Metrics metrics(kStages, 2);
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < kTicks; ++i) metrics.ticks().record(timing(), {.late = true});
    });
  }
  const std::string during = metrics.scrape({});
  EXPECT_EQ(value_of(during, "redoubt_ticks_late_total"),
            value_of(during, "redoubt_tick_duration_seconds_count"));
  threads.clear();
  EXPECT_EQ(value_of(metrics.scrape({}), "redoubt_tick_duration_seconds_count"), kThreads * kTicks);
}

TEST(Metrics, DescribeTheProcess) {
  const std::string text = Metrics(kStages, 3).scrape({});
  EXPECT_EQ(value_of(text, "redoubt_threads"), 3);
  EXPECT_GT(value_of(text, "process_resident_memory_bytes"), 1e6);
  if (counts_open_files()) {
    EXPECT_GT(value_of(text, "process_open_fds"), 0);
  }
  EXPECT_GE(value_of(text, "process_cpu_seconds_total"), 0);
  EXPECT_GE(value_of(text, "redoubt_cpu_throttled_seconds_total"), 0);
  EXPECT_NE(text.find("redoubt_build_info{version=\""), std::string::npos);
}

TEST(Metrics, DescribeAClusterOnlyInOne) {
  const Metrics metrics(kStages, 2);
  const std::string alone = metrics.scrape({});
  EXPECT_EQ(alone.find("redoubt_cluster_"), std::string::npos);
  EXPECT_EQ(value_of(alone, "redoubt_relayed_clients"), -1);

  const std::string text = metrics.scrape({.cluster = ClusterReadings{3, true, 4, 5, 6, 7, 8}});
  EXPECT_EQ(value_of(text, "redoubt_cluster_servers"), 3);
  EXPECT_EQ(value_of(text, "redoubt_cluster_lease_held"), 1);
  EXPECT_EQ(value_of(text, "redoubt_cluster_unowned_matches"), 4);
  EXPECT_EQ(value_of(text, R"(redoubt_cluster_handovers_total{kind="released"})"), 5);
  EXPECT_EQ(value_of(text, R"(redoubt_cluster_handovers_total{kind="claimed"})"), 6);
  EXPECT_EQ(value_of(text, R"(redoubt_cluster_handovers_total{kind="lost"})"), 7);
  EXPECT_EQ(value_of(text, "redoubt_relayed_clients"), 8);
}

TEST(Metrics, DoNotCountBytesAgainAtEachScrape) {
  const Metrics metrics(kStages, 2);
  EXPECT_EQ(value_of(metrics.scrape({.sent_bytes = 70}), "redoubt_sent_bytes_total"), 70);
  EXPECT_EQ(value_of(metrics.scrape({.sent_bytes = 100}), "redoubt_sent_bytes_total"), 100);
}

}  // namespace
}  // namespace redoubt::telemetry
