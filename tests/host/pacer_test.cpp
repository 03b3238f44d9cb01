#include "server/host/pacer.hpp"

#include <gtest/gtest.h>

#include "shared/core/random.hpp"

namespace redoubt::host {
namespace {

using namespace std::chrono_literals;

constexpr Clock::time_point kStart{1h};

TEST(Pacer, HandsOutATickAtItsDueTimeAndNotBefore) {
  Pacer pacer(kStart);
  for (int tick = 0; tick < 30 * 3600; ++tick) {
    ASSERT_FALSE(pacer.take(pacer.next_due() - 1ns));
    const DueTick update = pacer.take(pacer.next_due()).value();
    ASSERT_EQ(update.skipped, 0);
    ASSERT_EQ(update.deadline, pacer.next_due());
  }
  EXPECT_EQ(pacer.next_due(), kStart + 1h);
}

TEST(Pacer, CatchesUpFiveTicksAndSkipsTheRest) {
  Pacer pacer(kStart);
  ASSERT_TRUE(pacer.take(kStart));
  std::vector<std::uint64_t> skips;
  while (const auto update = pacer.take(kStart + 2s)) skips.push_back(update->skipped);
  EXPECT_EQ(skips, (std::vector<std::uint64_t>{55, 0, 0, 0, 0}));
}

TEST(Pacer, AccountsForEveryTickHoweverItIsStalled) {
  Random random(7);
  Pacer pacer(kStart);
  std::uint64_t accounted = 0;
  for (Clock::time_point now = kStart; now < kStart + 100s; now += random.below(400) * 1ms) {
    if (random.below(3) == 0) pacer.postpone();
    if (const auto update = pacer.take(now)) accounted += 1 + update->skipped;
  }
  while (const auto update = pacer.take(kStart + 100s)) accounted += 1 + update->skipped;
  EXPECT_EQ(accounted, 3001);
}

TEST(Pacer, APostponedTickFallsDueWithTheNextAndSharesItsDeadline) {
  Pacer pacer(kStart);
  pacer.postpone();
  const Clock::time_point due = pacer.next_due();
  EXPECT_LT(std::chrono::abs(due - kStart - kTickPeriod), 1us);
  EXPECT_FALSE(pacer.take(due - 1ns));
  const DueTick first = pacer.take(due).value();
  const DueTick second = pacer.take(due).value();
  EXPECT_EQ(first.skipped + second.skipped, 0);
  EXPECT_EQ(first.deadline, second.deadline);
  EXPECT_EQ(second.deadline, pacer.next_due());
}

}  // namespace
}  // namespace redoubt::host
