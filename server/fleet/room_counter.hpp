// Keeps the `rooms` counter equal to the rooms in use or reserved. The allocator increments it
// independently, so each reading is compared with the value our own changes would have left. No
// single call has to succeed: any failure shows in the next reading.
#pragma once

#include <cstdint>
#include <deque>

#include "server/fleet/sidecar.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::fleet {

class RoomCounter {
 public:
  // An allocated room is held for `patience`, or until a match claims it.
  explicit RoomCounter(Clock::duration patience) : patience_(patience) {}

  // Call for matches opened or orders refused. Each releases one hold, if there is one.
  void claim(std::int64_t rooms) { claims_ += rooms; }
  // Returns the amount to add to the counter, which must have been read after every claim. The
  // counter's capacity bounds the number of holds.
  [[nodiscard]] std::int64_t correction(Counter counter, std::int64_t in_use,
                                        Clock::time_point now);
  void record(std::int64_t difference, Outcome outcome);

  [[nodiscard]] bool holds_any() const { return !holds_.empty(); }

 private:
  void release_newest(std::int64_t rooms);

  Clock::duration patience_;
  std::int64_t expected_ = 0;
  std::int64_t claims_ = 0;
  std::deque<Clock::time_point> holds_;  // when each ends, the soonest first
};

}  // namespace redoubt::fleet
