#include "server/match/input_queue.hpp"

#include <gtest/gtest.h>

namespace redoubt::match {
namespace {

// What the game holds after each of those ticks, with 0 for nothing.
std::vector<int> held_through(InputQueue& queue, Tick first, Tick end) {
  std::vector<int> held;
  for (Tick tick = first; tick < end; ++tick) {
    const std::optional<game::Input> change = queue.take_change(tick);
    const int before = held.empty() ? 0 : held.back();
    held.push_back(!change ? before : change->data.empty() ? 0 : change->data[0]);
  }
  return held;
}

TEST(InputQueue, UsesEachInputAtItsTickAndRepeatsItOverAGap) {
  InputQueue queue;
  queue.add({101, {1}}, 100);
  queue.add({102, {2}}, 100);
  queue.add({105, {3}}, 100);
  EXPECT_EQ(held_through(queue, 100, 107), (std::vector{0, 1, 2, 2, 2, 3, 3}));
}

TEST(InputQueue, LetsGoAfterALongGap) {
  InputQueue queue;
  queue.add({100, {1}}, 100);
  EXPECT_EQ(std::ranges::count(held_through(queue, 100, 200), 1), kMaxInputGap + 1);
}

TEST(InputQueue, UsesALateInputAtOnceAndDropsOneFarAhead) {
  InputQueue queue;
  queue.add({90, {1}}, 100);
  queue.add({91, {2}}, 100);
  queue.add({101 + kMaxInputLead, {3}}, 100);
  const std::vector<int> held = held_through(queue, 100, 130);
  EXPECT_EQ(held.front(), 2);
  EXPECT_EQ(std::ranges::count(held, 3), 0);
}

TEST(InputQueue, FollowsAClientThatPutsItsClockBack) {
  InputQueue queue;
  queue.add({103, {1}}, 100);
  queue.add({101, {2}}, 100);
  EXPECT_EQ(held_through(queue, 100, 105), (std::vector{0, 2, 2, 2, 2}));
}

TEST(InputQueue, IssuesOnlyChangesAndAlwaysTheFirst) {
  InputQueue queue;
  EXPECT_TRUE(queue.take_change(0));
  queue.add({1, {7}}, 1);
  EXPECT_TRUE(queue.take_change(1));
  queue.add({2, {7}}, 2);
  EXPECT_FALSE(queue.take_change(2));
}

TEST(InputQueue, ReportsTheLeastLeadOnce) {
  InputQueue queue;
  for (const Tick tick : {103U, 98U, UINT32_MAX}) queue.add({tick, {1}}, 100);
  const InputTiming timing = queue.take_timing().value();
  EXPECT_EQ(std::pair(timing.tick, timing.lead), std::pair(98U, -2));
  EXPECT_FALSE(queue.take_timing());
}

}  // namespace
}  // namespace redoubt::match
