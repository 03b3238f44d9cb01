#include "server/fleet/room_counter.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::fleet {

std::int64_t RoomCounter::correction(Counter counter, std::int64_t in_use, Clock::time_point now) {
  const std::int64_t count = std::min(counter.count, counter.capacity);
  const std::int64_t rise = count - std::exchange(expected_, count);
  if (rise > 0) holds_.insert(holds_.end(), rise, now + patience_);
  // A decrease cancels an earlier increase that was only a stale reading.
  if (rise < 0) release_newest(-rise);
  release_newest(std::exchange(claims_, 0));
  while (!holds_.empty() && holds_.front() <= now) holds_.pop_front();
  return std::min<std::int64_t>(in_use + std::ssize(holds_), counter.capacity) - count;
}

// In doubt, expect the lower count. If that is wrong, the surplus is held and then given back. The
// other guess could mistake a new allocation for a lost decrement, and give its room away.
void RoomCounter::record(std::int64_t difference, Outcome outcome) {
  if (outcome == Outcome::accepted || (outcome == Outcome::unknown && difference < 0)) {
    expected_ += difference;
  }
}

// If the oldest were released, a busy server would pass a leaked room from one allocation to the
// next.
void RoomCounter::release_newest(std::int64_t rooms) {
  holds_.erase(holds_.end() - std::min<std::int64_t>(rooms, std::ssize(holds_)), holds_.end());
}

}  // namespace redoubt::fleet
