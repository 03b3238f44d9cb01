// Keeps the `rooms` counter equal to the rooms that are in use or promised. The allocator raises it
// behind our back, so each reading is compared with what our own changes would have left. No single
// call has to succeed: whatever goes wrong shows in the next reading.
#pragma once

#include <cstdint>
#include <deque>

#include "server/fleet/sidecar.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::fleet {

class RoomCounter {
 public:
  // A room that an allocation counted is held for this long, until a match claims it.
  explicit RoomCounter(Clock::duration patience) : patience_(patience) {}

  // Matches have been opened, or orders refused. Each ends a hold, if there is one.
  void claim(std::int64_t rooms) { claims_ += rooms; }
  // What to add to the counter, which must have been read after every claim was made. Its capacity
  // bounds the memory that this takes.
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
