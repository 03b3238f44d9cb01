#include "server/telemetry/slowest_match.hpp"

#include <gtest/gtest.h>

#include "tests/support/captured_log.hpp"

namespace redoubt::telemetry {
namespace {

using namespace std::chrono_literals;
using engine::Duration;

struct SlowestMatchTest : testing::Test {
  void tick(std::string_view match, int ticks, Duration physics, Duration overhead = {}) {
    const engine::TickTiming timing{.wall = physics + 10us,
                                    .stages = {{"ai", 10us}, {"physics", physics}}};
    for (int i = 0; i < ticks; ++i) matches.record(match, 0, timing, overhead, now);
  }

  CapturedLog log;
  SlowestMatch matches;
  SlowestMatch::Time now{1h};
};

TEST_F(SlowestMatchTest, OneHeavyMatchShowsAmongAThousandSmallOnes) {
  for (int round = 0; round < 30; ++round) {
    for (int i = 0; i < 1000; ++i) tick(std::to_string(i), 1, 10us);
    tick("heavy", 1, round % 2 == 0 ? 10ms : 30ms, 1ms);
  }
  const MatchCost cost = matches.slowest(now);
  EXPECT_EQ(cost.match, "heavy");
  EXPECT_EQ(cost.update, 21'010us);
  EXPECT_EQ(cost.tick, 20'010us);
  EXPECT_EQ(cost.stages.at(0).wall, 10us);
  EXPECT_EQ(cost.stages.at(1).wall, 20ms);
  EXPECT_TRUE(log.lines().empty());
}

TEST_F(SlowestMatchTest, OneInterruptedTickDoesNotMakeASmallMatchTheSlowest) {
  tick("unlucky", 1, 90ms);
  tick("unlucky", 29, 10us);
  tick("large", 30, 5ms);
  EXPECT_EQ(matches.slowest(now).match, "large");
  EXPECT_TRUE(log.lines().empty());
}

TEST_F(SlowestMatchTest, AVerySlowMatchShowsAfterOneSecond) {
  tick("huge", 2, 500ms);
  EXPECT_EQ(matches.slowest(now).update, 500'010us);
}

TEST_F(SlowestMatchTest, EveryReaderSeesAPeakUntilItLeavesTheWindow) {
  tick("heavy", 30, 20ms);
  for (int second = 0; second < 15; ++second, now += 1s) {
    tick("small", 30, 1ms);
    EXPECT_EQ(matches.slowest(now).match, "heavy");
    EXPECT_EQ(matches.slowest(now).match, "heavy");
  }
  EXPECT_EQ(matches.slowest(now).match, "small");
  EXPECT_EQ(matches.slowest(now + 15s).update, 0s);
}

TEST_F(SlowestMatchTest, TheLogNamesTheSlowestMatchAndItsSlowestPartOnceInAWindow) {
  for (int second = 0; second < 16; ++second, now += 1s) {
    tick("slow", 20, 50ms);
    tick("slower", 10, 10ms, 90ms);
  }
  EXPECT_EQ(log.lines(),
            (std::vector<std::string>{
                "match slow: slow: a tick takes 50.0 ms, over the budget of 33.3 ms; "
                "slowest part: physics, 50.0 ms",
                "match slower: slow: a tick takes 100.0 ms, over the budget of 33.3 ms; "
                "slowest part: outside the stages, 90.0 ms"}));
}

TEST_F(SlowestMatchTest, MatchesThatHaveEndedAreForgotten) {
  for (int i = 0; i < 10'000; ++i, now += 1s) tick(std::to_string(i), 1, 10us);
  EXPECT_LT(matches.matches_tracked(), 300);
}

}  // namespace
}  // namespace redoubt::telemetry
