// Schedules ticks at a fixed rate. The caller supplies the time.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "shared/core/ids.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::host {

inline constexpr Clock::duration kTickPeriod =
    Clock::duration(std::chrono::seconds(1)) / kTicksPerSecond;
inline constexpr std::int64_t kMaxCatchUpTicks = 5;

struct DueTick {
  std::uint64_t skipped = 0;   // ticks before this one that will never run
  Clock::time_point deadline;  // when the next is due: a tick that ends later is late
};

// Due times are counted from the start, so rounding and oversleeping never add up to drift.
class Pacer {
 public:
  explicit Pacer(Clock::time_point start) : start_(start) {}
  // Keeps the phase of `start`, but skips the ticks due before `now`.
  Pacer(Clock::time_point start, Clock::time_point now);

  [[nodiscard]] Clock::time_point next_due() const;
  // Returns the next tick if it is due. After a stall, only the newest five are run.
  [[nodiscard]] std::optional<DueTick> take(Clock::time_point now);
  // The next tick falls due with the one after it, and shares its deadline.
  void postpone() { postponed_ = 1; }
  [[nodiscard]] bool is_postponed() const { return postponed_ > 0; }

 private:
  [[nodiscard]] Clock::time_point time_of(std::int64_t tick) const;

  Clock::time_point start_;
  std::int64_t next_ = 0;
  std::int64_t postponed_ = 0;  // in periods
};

}  // namespace redoubt::host
