// Trying again after a failure that may pass, such as a full disk.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "server/reload/source.hpp"
#include "shared/core/guarded.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::reload {

inline constexpr std::chrono::seconds kFirstRetry{2};
inline constexpr std::chrono::seconds kLongestRetry{300};

// The delay doubles with each failure in a row.
class Retry {
 public:
  void note(bool has_failed, Clock::time_point now) {
    delay_ =
        has_failed ? std::clamp(2 * delay_, kFirstRetry, kLongestRetry) : std::chrono::seconds(0);
    due_at_ = has_failed ? std::optional(now + delay_) : std::nullopt;
  }
  [[nodiscard]] bool is_due(Clock::time_point now) const { return due_at_ && now >= *due_at_; }

 private:
  std::chrono::seconds delay_{0};
  std::optional<Clock::time_point> due_at_;
};

struct LoadAttempt {
  Result<Content> content;
  bool may_pass = false;  // it failed, but the same bytes may load later
};

// An exception, as when memory runs out, is a failure that may pass.
template <class Load>
[[nodiscard]] LoadAttempt attempt_load(const Load& load) {
  const Result<LoadAttempt> attempt = guarded([&] { return Result<LoadAttempt>(load()); });
  return attempt ? *attempt : LoadAttempt{fail(attempt.error()), true};
}

}  // namespace redoubt::reload
