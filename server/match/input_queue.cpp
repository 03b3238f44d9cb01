#include "server/match/input_queue.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace redoubt::match {

void InputQueue::add(StampedInput input, Tick now) {
  constexpr std::int64_t kLimit = std::numeric_limits<std::int32_t>::max();
  const auto lead =
      static_cast<std::int32_t>(std::clamp(std::int64_t{input.tick} - now, -kLimit, kLimit));
  if (!tightest_ || lead < tightest_->lead) tightest_ = {input.tick, lead};
  if (std::cmp_greater(lead, kMaxInputLead)) return;

  // What was sent later wins, even if the client has put its clock back.
  input.tick = std::max(input.tick, now);
  while (!waiting_.empty() && waiting_.back().tick >= input.tick) waiting_.pop_back();
  waiting_.push_back(std::move(input));
}

std::optional<game::Input> InputQueue::take_change(Tick now) {
  game::Bytes next = now - last_used_ > kMaxInputGap ? game::Bytes() : current_;
  for (; !waiting_.empty() && waiting_.front().tick <= now; waiting_.pop_front()) {
    next = std::move(waiting_.front().data);
    last_used_ = now;
  }
  if (std::exchange(game_has_current_, true) && next == current_) return std::nullopt;
  current_ = std::move(next);
  return game::Input{current_};
}

std::optional<InputTiming> InputQueue::take_timing() { return std::exchange(tightest_, {}); }

}  // namespace redoubt::match
