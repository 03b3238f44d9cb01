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

struct SilentSocket : testing::Test {
  using Action = SilenceWatch::Action;

  void join() {
    watch.on_connecting(now);
    watch.on_open();
    watch.on_message(/*is_welcome=*/true);
  }

  Clock::duration time_until(Action action) {
    const Clock::time_point start = now;
    while (watch.check(now += 50ms) != action && now < start + 5min) {
    }
    return now - start;
  }

  SilenceWatch watch;
  Clock::time_point now = kOpenedAt;
};

TEST_F(SilentSocket, IsProbedAndThenGivenUpButNotForTheBrowsersOwnStall) {
  join();
  EXPECT_EQ(time_until(Action::echo), 750ms);
  EXPECT_EQ(time_until(Action::reconnect), 1750ms);
  join();
  EXPECT_EQ(watch.check(now + 1min), Action::none);
  EXPECT_EQ(watch.check(now + 1min), Action::none);
}

TEST_F(SilentSocket, ThatNeverOpensIsGivenUpSoonIfTheLastOpenedQuickly) {
  join();
  for (const auto limit : {1s, 1s, 2s, 4s, 8s, 16s, 24s, 24s}) {
    watch.on_connecting(now);
    EXPECT_EQ(time_until(Action::reconnect), limit);
  }
}

TEST_F(SilentSocket, GetsLongerAfterASilenceUntilMessagesComeSteadily) {
  for (const auto limit : {2500ms, 5000ms}) {
    join();
    EXPECT_EQ(time_until(Action::reconnect), limit);
  }
  join();
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(watch.check(now += 250ms), Action::none);
    watch.on_message(/*is_welcome=*/false);
  }
  EXPECT_EQ(time_until(Action::reconnect), 2500ms);
}

TEST_F(SilentSocket, MayWaitLongForItsWelcome) {
  watch.on_connecting(now);
  watch.on_open();
  EXPECT_EQ(time_until(Action::reconnect), 15s);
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
