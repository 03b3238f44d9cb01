#include "loadtest/bots/backoff.hpp"

#include <gtest/gtest.h>

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

TEST(Backoff, RetriesAtOnceThenDoublesToASecondAndSlowsDownAfterManyFailures) {
  Backoff backoff;
  const Clock::time_point now{1h};
  for (int failure = 0; failure <= 130; ++failure) {
    const Clock::duration early = 250ms * (failure < 3 ? failure : 4);
    const Clock::duration longest = failure > 120 ? 5s : early;
    const Clock::duration delay = backoff.retry_at(now, 1min, Random(failure)).value() - now;
    EXPECT_LE(delay, longest) << failure;
    EXPECT_GE(delay, longest / 2) << failure;
  }
}

TEST(Backoff, StartsAfreshOnlyAfterASocketHasWorkedForFiveSeconds) {
  Backoff backoff;
  const Clock::time_point start{1h};
  EXPECT_EQ(backoff.retry_at(start, 2s, Random(1)), start);
  for (const auto at : {1s, 5s}) backoff.on_snapshot(start + at);
  EXPECT_FALSE(backoff.is_out());
  EXPECT_GT(backoff.retry_at(start + 5s, 2s, Random(1)), start + 5s);
  for (const auto at : {6s, 11s}) backoff.on_snapshot(start + at);
  EXPECT_EQ(backoff.retry_at(start + 11s, 2s, Random(1)), start + 11s);
}

TEST(Backoff, GivesUpOnceItsPatienceHasPassedSinceTheFirstFailure) {
  Backoff backoff;
  const Clock::time_point start{1h};
  EXPECT_TRUE(backoff.retry_at(start, 90s, Random(1)));
  EXPECT_TRUE(backoff.retry_at(start + 89s, 90s, Random(1)));
  EXPECT_FALSE(backoff.retry_at(start + 90s, 90s, Random(1)));
}

}  // namespace
}  // namespace redoubt::loadtest
