#include "loadtest/bots/browser_timers.hpp"

#include <algorithm>

namespace redoubt::loadtest {
namespace {

constexpr std::chrono::milliseconds kSilenceCheckPeriod{250};
constexpr int kChecksUntilEcho = 3;
constexpr int kChecksUntilReconnect = 10;
constexpr int kChecksUntilWelcome = 60;
constexpr int kChecksUntilStable = 20;
constexpr int kChecksUntilFast = 3;
constexpr int kMinOpenChecks = 4;
constexpr int kMaxOpenChecks = 96;
constexpr int kOpenMargin = 3;  // over what the last socket took to open
constexpr int kMaxSilenceScale = 8;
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

void SilenceWatch::on_connecting(Clock::time_point now) {
  socket_ = {};
  next_ = now + kSilenceCheckPeriod;
}

void SilenceWatch::on_open() {
  hung_opens_ = 0;
  open_checks_ =
      std::clamp(kOpenMargin * (socket_.silent_checks + 1), kMinOpenChecks, kMaxOpenChecks);
  socket_ = {Stage::greeting};
}

void SilenceWatch::on_message(bool is_welcome) {
  socket_.silent_checks = 0;
  if (is_welcome) socket_.stage = Stage::joined;
}

SilenceWatch::Action SilenceWatch::check(Clock::time_point now) {
  if (now < next_) return Action::none;
  next_ = (now - next_ < kSilenceCheckPeriod ? next_ : now) + kSilenceCheckPeriod;
  if (++socket_.silent_checks >= allowed_checks()) {
    grow_patience();
    return Action::reconnect;
  }
  if (socket_.stage != Stage::joined) return Action::none;
  const bool has_heard = socket_.silent_checks == 1;
  socket_.joined_checks += has_heard ? 1 : 0;
  socket_.busy_checks = has_heard ? socket_.busy_checks + 1 : 0;
  if (socket_.joined_checks >= kChecksUntilStable || socket_.busy_checks >= kChecksUntilFast) {
    socket_.is_fast = true;
    scale_ = 1;
  }
  return socket_.silent_checks == kChecksUntilEcho ? Action::echo : Action::none;
}

int SilenceWatch::allowed_checks() const {
  if (socket_.stage == Stage::opening) return open_checks_;
  return scale_ * (socket_.stage == Stage::greeting ? kChecksUntilWelcome : kChecksUntilReconnect);
}

// So that a link too slow for the usual limits gets through at last.
void SilenceWatch::grow_patience() {
  if (!socket_.is_fast) scale_ = std::min(kMaxSilenceScale, 2 * scale_);
  if (socket_.stage == Stage::opening && ++hung_opens_ > 1)
    open_checks_ = std::min(kMaxOpenChecks, 2 * open_checks_);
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
