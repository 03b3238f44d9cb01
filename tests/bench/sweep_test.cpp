// Sweeps and their charts, on made-up figures.
#include <gmock/gmock.h>

#include "server/bench/sweep_report.hpp"
#include "shared/core/chart.hpp"

namespace redoubt::bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

SweepPoint point(std::uint32_t enemies, int threads, std::uint64_t hash) {
  return {.run = {.scene = {.enemies = enemies}, .threads = threads},
          .report = {.threads = threads,
                     .tick_ms = {.p50 = 8},
                     .work_ms = 9,
                     .span_ms = 1,
                     .state_hash = hash}};
}

TEST(Sweep, AnAxisWithNoValuesHalvesTheFlagsOwn) {
  Sweep sweep{.base = {.scene = {.enemies = 8000}, .threads = 2}};
  ASSERT_TRUE(add_axis(sweep, "threads"));
  ASSERT_TRUE(add_axis(sweep, "enemies"));
  EXPECT_THAT(sweep.threads, ElementsAre(1, 2));
  EXPECT_THAT(sweep.enemies, ElementsAre(1000, 2000, 4000, 8000));
}

TEST(Sweep, SerialIsAlwaysRunFirstToCompareWith) {
  Sweep sweep;
  ASSERT_TRUE(add_axis(sweep, "schedules=data"));
  ASSERT_EQ(sweep.schedules.size(), 2);
  EXPECT_EQ(sweep.schedules[0].name, "serial");
  EXPECT_EQ(sweep.schedules[1].name, "data");
}

TEST(Sweep, HashesMayDifferOnlyWithTheEnemies) {
  EXPECT_TRUE(check_hashes({point(10, 1, 7), point(10, 2, 7), point(20, 1, 8)}));
  EXPECT_FALSE(check_hashes({point(10, 1, 7), point(10, 2, 8)}));
}

TEST(Sweep, OnlyThreadsThatTheMachineLacksAreProjected) {
  const std::vector points{point(10, 1, 7), point(10, 2, 7)};
  EXPECT_THAT(to_svg({.threads = {1, 2}}, points, 2), HasSubstr("projected from work and span"));
  EXPECT_THAT(to_svg({.threads = {1, 2}}, points, 64), Not(HasSubstr("projected")));
}

std::string speed_up_of(std::vector<double> rounds_ms, std::vector<double> baseline_rounds_ms) {
  const auto timed = [](int threads, std::vector<double> ms) {
    SweepPoint result = point(10, threads, 7);
    result.report.tick_ms.mean = quantiles_of(ms).p50;
    result.mean_ms_by_round = std::move(ms);
    return result;
  };
  SweepPoint two = timed(2, std::move(rounds_ms));
  compare(two, timed(1, std::move(baseline_rounds_ms)), /*cores=*/2);
  return speed_up_text(two);
}

TEST(Sweep, ASpeedUpIsMarkedUnlessItsRoundsShowItAndItsThreadsCanExplainIt) {
  EXPECT_EQ(speed_up_of({5, 5.2, 4.9}, {9, 9.5, 8}), "1.80");
  EXPECT_EQ(speed_up_of({5, 8.5, 4.9}, {9, 9.5, 8}), "~1.80");
  EXPECT_EQ(speed_up_of({4, 4, 4}, {9, 9, 9}), "~2.25");
  EXPECT_EQ(speed_up_of({5}, {9}), "?1.80");
}

TEST(Chart, AxesEndOnRoundNumbersAndTextIsEscaped) {
  const std::string svg =
      to_svg(LineChart{.title = "a<b & c", .lines = {{"one", {{1000, 0.1}, {240'000, 0.7}}}}});
  EXPECT_THAT(svg, HasSubstr(">a&lt;b &amp; c<"));
  EXPECT_THAT(svg, HasSubstr(">250,000<"));
  EXPECT_THAT(svg, Not(HasSubstr(">300,000<")));
  EXPECT_THAT(svg, HasSubstr(">0.3<"));
}

TEST(Chart, ValuesThatAreAllZeroStillGetAnAxis) {
  const std::string svg = to_svg(BarChart{.series = {"mean"}, .groups = {{"idle", {0}}}});
  EXPECT_THAT(svg, HasSubstr("width='0.0'"));
  EXPECT_THAT(svg, Not(HasSubstr("nan'")));
}

}  // namespace
}  // namespace redoubt::bench
