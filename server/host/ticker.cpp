#include "server/host/ticker.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "server/host/crash_marks.hpp"
#include "shared/core/guarded.hpp"

namespace redoubt::host {
namespace {

// Whether running the match serially would delay other matches for most of a tick period.
bool is_heavy(const match::Match& match) {
  return !match.game().status().is_small && match.work().value_or(kTickPeriod) > kTickPeriod / 2;
}

}  // namespace

Ticker::Ticker(engine::Pool& pool, engine::Schedule schedule, TickObserver observer, Now now,
               Pairing pairing)
    : pool_(pool),
      schedule_(schedule),
      observer_(std::move(observer)),
      now_(std::move(now)),
      pairing_(pairing),
      epoch_(now_()) {}

void Ticker::add(std::unique_ptr<match::Match> match) {
  const std::scoped_lock lock(mutex_);
  const auto emptiest = std::ranges::min_element(matches_by_phase_);
  const std::ptrdiff_t phase = emptiest - matches_by_phase_.begin();
  ++*emptiest;
  const Pacer pacer(epoch_ + (kTickPeriod * phase / std::ssize(matches_by_phase_)), now_());
  turns_.emplace(pacer.next_due(), Turn{std::move(match), pacer, static_cast<std::size_t>(phase)});
  changed_.notify_one();
}

void Ticker::work(const std::stop_token& stop) {
  const std::stop_callback wake_all(stop, [this] {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  });
  match::WriteBatch writes;
  while (!stop.stop_requested()) {
    if (run_due_update(writes)) continue;
    writes.flush();
    std::unique_lock lock(mutex_);
    const auto first = first_ready();
    if (stop.stop_requested()) break;
    if (first == turns_.end() || (alarm_ && *alarm_ <= first->first)) {
      changed_.wait(lock);
      continue;
    }
    const Clock::time_point due = first->first;
    alarm_ = due;
    changed_.wait_until(lock, due);
    if (alarm_ == due) alarm_.reset();
  }
}

bool Ticker::run_due_update() {
  match::WriteBatch writes;
  return run_due_update(writes);
}

bool Ticker::run_due_update(match::WriteBatch& writes) {
  std::unique_lock lock(mutex_);
  const auto first = first_ready();
  if (first == turns_.end() || first->first > now_()) return false;
  UpdateQueue::node_type node = turns_.extract(first);
  Turn& turn = node.mapped();
  const bool on_the_pool =
      is_heavy(*turn.match) || (matches_on_the_pool_ == 0 && !turn.match->game().status().is_small);
  if (on_the_pool) ++matches_on_the_pool_;
  // Wake another thread to run the next update while this one is busy.
  const auto next = first_ready();
  if (next != turns_.end() && (!alarm_ || next->first < *alarm_)) changed_.notify_one();
  lock.unlock();

  if (const Result<> played = guarded([&] { take_turn(turn, on_the_pool, writes); }); !played) {
    ++failed_matches_;
    if (turn.match) std::ignore = guarded([&] { turn.match->abandon(played.error()); });
    turn.match.reset();
  }

  lock.lock();
  if (on_the_pool) --matches_on_the_pool_;
  if (turn.match) {
    node.key() = turn.pacer.next_due();
    turns_.insert(std::move(node));
  } else {
    --matches_by_phase_[turn.phase];
  }
  return true;
}

std::optional<Clock::time_point> Ticker::next_due() {
  const std::scoped_lock lock(mutex_);
  const auto first = first_ready();
  return first == turns_.end() ? std::nullopt : std::optional(first->first);
}

void Ticker::suspend_all() {
  const std::scoped_lock lock(mutex_);
  for (; !turns_.empty(); turns_.erase(turns_.begin())) {
    // A match that fails to suspend keeps its journal, and is recovered from that.
    std::ignore = guarded([&] { turns_.begin()->second.match->suspend(); });
  }
}

Ticker::UpdateQueue::iterator Ticker::first_ready() {
  return std::ranges::find_if(turns_, [this](const auto& turn) {
    return !is_pool_full() || !is_heavy(*turn.second.match);
  });
}

void Ticker::take_turn(Turn& turn, bool on_the_pool, match::WriteBatch& writes) {
  const bool is_pair = turn.pacer.is_postponed();
  if (!is_pair && pairing_ == Pairing::on && turn.match->can_tick_wait())
    return turn.pacer.postpone();
  turn.match->write_through(writes);
  play(turn, on_the_pool);
  if (is_pair && turn.match) play(turn, on_the_pool);
}

void Ticker::play(Turn& turn, bool on_the_pool) {
  const Clock::time_point now = now_();
  const DueTick due = turn.pacer.take(now).value();
  const match::NextAction need = turn.match->poll(now);
  if (need == match::NextAction::remove) turn.match.reset();
  if (need != match::NextAction::tick) return;

  const auto tiles_rebuilt = [&] { return turn.match->game().status().gauges.tiles_rebuilt; };
  const std::uint64_t tiles_before = tiles_rebuilt();
  const engine::TickTiming* timing = nullptr;
  const CrashScope scope(turn.match->crash_mark(), now);
  if (on_the_pool) {
    pool_.run([&] { timing = turn.match->tick(schedule_); });
  } else {
    timing = turn.match->tick(engine::kSerial);
  }
  if (timing == nullptr) return;  // paused
  if (due.skipped > 0) observer_.skipped(due.skipped);
  const Clock::time_point end = now_();
  const bool late = end > due.deadline;
  observer_.ticked(*timing, {late, now - (due.deadline - kTickPeriod), end - now, on_the_pool,
                             tiles_rebuilt() - tiles_before, turn.match->game().type().name(),
                             turn.match->id(), end});
  turn.match->count_late(due.skipped + (late ? 1 : 0));
}

}  // namespace redoubt::host
