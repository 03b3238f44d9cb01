#include <gmock/gmock.h>

#include "loadtest/bots/browser_timers.hpp"
#include "loadtest/bots/downloads.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

constexpr Clock::time_point kOpenedAt{1h};

int actions_in(Bursts bursts, Clock::duration from, Clock::duration until) {
  int count = 0;
  for (Clock::duration at = 0s; at < until; at += 1ms) {
    if (bursts.take(kOpenedAt + at) && at >= from) ++count;
  }
  return count;
}

TEST(Bursts, ActAtTheFullRateForTheirShareOfTheTime) {
  const Bursts quarter(125ms, 0.25, kOpenedAt, 0);
  EXPECT_EQ(actions_in(quarter, 0s, 1s), 8);
  EXPECT_EQ(actions_in(quarter, 5s, 20s), 0);
  EXPECT_EQ(actions_in(quarter, 0s, 60s), 120);
  EXPECT_EQ(actions_in({125ms, 0.25, kOpenedAt, 0.513}, 0s, 9s), 0);
  EXPECT_EQ(actions_in({125ms, 0.25, kOpenedAt, 0.513}, 0s, 60s), 120);
  EXPECT_EQ(actions_in({200ms, 1, kOpenedAt, 0.3}, 0s, 60s), 300);
  EXPECT_EQ(actions_in({200ms, 0, kOpenedAt, 0}, 0s, 60s), 0);
}

TEST(Bursts, DoNotMakeUpForAStall) {
  Bursts bursts(125ms, 1, kOpenedAt, 0);
  EXPECT_TRUE(bursts.take(kOpenedAt + 3s));
  EXPECT_EQ(bursts.next(), kOpenedAt + 3125ms);
}

TEST(SilenceWatch, SendsAnEchoAndThenReconnectsButNotForItsOwnStall) {
  SilenceWatch watch;
  std::vector<int> acted_at_ms;
  for (int ms = 0; ms <= 3000; ms += 50) {
    if (watch.check(kOpenedAt + 1ms * ms) != SilenceWatch::Action::none) acted_at_ms.push_back(ms);
  }
  EXPECT_THAT(acted_at_ms, testing::ElementsAre(500, 3000));
  watch.heard();
  EXPECT_EQ(watch.check(kOpenedAt + 1min), SilenceWatch::Action::none);
  EXPECT_EQ(watch.check(kOpenedAt + 1min), SilenceWatch::Action::none);
}

TEST(PendingPreviews, AnAnswerEndsTheWaitOfThoseThatItReplaced) {
  PendingPreviews previews;
  LatencyHistogram latency;
  for (const auto sent : {0ms, 125ms, 250ms}) previews.add(kOpenedAt + sent, latency);
  previews.settle_up_to(0, kOpenedAt + 260ms, latency);
  EXPECT_EQ(latency.count(), 0U);
  previews.settle_up_to(2, kOpenedAt + 300ms, latency);
  EXPECT_EQ(latency.sum_ms, 300 + 175);
  previews.settle_up_to(UINT32_MAX, kOpenedAt + 400ms, latency);
  EXPECT_EQ(latency.sum_ms, 300 + 175 + 150);
  EXPECT_EQ(previews.next_sequence(), 4U);
}

TEST(Downloads, FindOnlyTheFilesBesideThePage) {
  EXPECT_THAT(files_named_in(R"(<link rel="icon" href="icon.svg" /><a href="lobby">
    <script defer src="loader.js"></script><script>1</script><link href="icon.svg">
    <link href="https://example.org/a.css"><script src="../up.js"> <link)"),
              testing::ElementsAre("/icon.svg", "/loader.js"));
}

}  // namespace
}  // namespace redoubt::loadtest
