#include "loadtest/bots/browser_timers.hpp"

namespace redoubt::loadtest {
namespace {

constexpr std::chrono::milliseconds kSilenceCheckPeriod{250};
constexpr int kChecksUntilEcho = 3;
constexpr int kChecksUntilReconnect = 13;
constexpr std::size_t kMaxPendingPreviews = 1000;

}  // namespace

Bursts::Bursts(Clock::duration period, double share, Clock::time_point now, double phase)
    : period_(period),
      length_(std::chrono::round<Clock::duration>(kCycle * share)),
      origin_(now - std::chrono::round<Clock::duration>(kCycle * phase)) {
  // On the grid of periods, so that clients who start together do not act in step.
  if (length_.count() > 0) schedule(now + ((period - ((now - origin_) % period)) % period));
}

bool Bursts::take(Clock::time_point now) {
  if (now < next_) return false;
  schedule(next_ + (period_ * (1 + ((now - next_) / period_))));
  return true;
}

void Bursts::schedule(Clock::time_point earliest) {
  const Clock::duration into_cycle = (earliest - origin_) % kCycle;
  next_ = into_cycle < length_ ? earliest : earliest - into_cycle + kCycle;
}

SilenceWatch::Action SilenceWatch::check(Clock::time_point now) {
  if (now < next_) return Action::none;
  next_ = (now - next_ < kSilenceCheckPeriod ? next_ : now) + kSilenceCheckPeriod;
  if (++silent_checks_ >= kChecksUntilReconnect) return Action::reconnect;
  return silent_checks_ == kChecksUntilEcho ? Action::echo : Action::none;
}

void PendingPreviews::add(Clock::time_point now, LatencyHistogram& latency) {
  if (sent_.size() == kMaxPendingPreviews)
    settle_up_to(next_sequence() - kMaxPendingPreviews, now, latency);
  ++sent_count_;
  sent_.push_back(now);
}

void PendingPreviews::settle_up_to(std::uint32_t sequence, Clock::time_point now,
                                   LatencyHistogram& latency) {
  for (; !sent_.empty() && next_sequence() - sent_.size() <= sequence; sent_.pop_front())
    latency.record(now - sent_.front());
}

}  // namespace redoubt::loadtest
