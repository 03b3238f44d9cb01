#include "server/host/pacer.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::host {
namespace {

using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, kTicksPerSecond>>;

}  // namespace

Pacer::Pacer(Clock::time_point start, Clock::time_point now)
    : start_(start), next_(std::chrono::ceil<Ticks>(now - start).count()) {}

Clock::time_point Pacer::next_due() const { return time_of(next_ + postponed_); }

std::optional<DueTick> Pacer::take(Clock::time_point now) {
  const std::int64_t owed =
      std::chrono::floor<Ticks>(now - start_).count() + 1 - next_ - postponed_;
  if (owed <= 0) return std::nullopt;
  const std::int64_t skipped = std::max<std::int64_t>(0, owed - kMaxCatchUpTicks);
  next_ += skipped + 1;
  return DueTick{static_cast<std::uint64_t>(skipped),
                 time_of(next_ + std::exchange(postponed_, 0))};
}

Clock::time_point Pacer::time_of(std::int64_t tick) const {
  return start_ + std::chrono::ceil<Clock::duration>(Ticks(tick));
}

}  // namespace redoubt::host
