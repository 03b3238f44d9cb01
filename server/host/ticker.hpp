// Updates every match, staggered across the tick period and earliest deadline first.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "server/engine/pool.hpp"
#include "server/host/pacer.hpp"
#include "server/match/match.hpp"

namespace redoubt::host {

// Timing of one match update, including its tick.
struct UpdateReport {
  bool late = false;           // it ended after the next was due
  Clock::duration lateness{};  // from when it was due until it began
  Clock::duration length{};
  bool on_the_pool = false;
  std::uint64_t tiles_rebuilt = 0;
  std::string_view game;
  std::string_view match;
  Clock::time_point end;
};

// Called concurrently from the tick threads.
struct TickObserver {
  std::function<void(const engine::TickTiming& timing, const UpdateReport& turn)> ticked;
  std::function<void(std::uint64_t ticks)> skipped;
};

// A tick cannot be preempted, so a heavy match must never occupy the only thread that a light one
// could use. As many heavy matches as the pool has threads fork their ticks over it at once, and
// further ones wait. Any other match forks only if the pool is free, and otherwise runs serially on
// the thread that picked it up.
//
// A small match's tick costs less than fetching the match into the cache. So a tick whose result
// nobody is sent runs together with the next, which is the one that makes a snapshot. The
// ticking thread also writes to a small match's sockets itself, a few matches at a time.
class Ticker {
 public:
  using Now = std::function<Clock::time_point()>;

  enum class Pairing : std::uint8_t { off, on };  // of a small match's ticks

  // Any thread may call every method, and `now`.
  Ticker(engine::Pool& pool, engine::Schedule schedule, TickObserver observer, Now now,
         Pairing pairing = Pairing::on);

  void add(std::unique_ptr<match::Match> match);
  // Runs updates as they fall due, until stopped. Call it from one more thread than the pool has.
  void work(const std::stop_token& stop);
  // Runs the most urgent due update. Returns false if none is due.
  bool run_due_update();
  // The earliest due time among the updates that can run.
  [[nodiscard]] std::optional<Clock::time_point> next_due();
  // Suspends every match. No update may be in progress.
  void suspend_all();
  // The number of matches stopped because their update threw. Other matches are unaffected.
  [[nodiscard]] std::uint64_t failed_matches() const { return failed_matches_; }

 private:
  // Matches in the same phase share a wake-up, so even hundreds of matches need few wake-ups.
  static constexpr std::size_t kPhases = 8;

  struct Turn {
    std::unique_ptr<match::Match> match;
    Pacer pacer;
    std::size_t phase = 0;
  };
  // Keyed by due time. All matches have the same period, so this is also deadline order.
  using UpdateQueue = std::multimap<Clock::time_point, Turn>;

  [[nodiscard]] bool is_pool_full() const { return matches_on_the_pool_ >= pool_.threads(); }
  [[nodiscard]] UpdateQueue::iterator first_ready();
  bool run_due_update(match::WriteBatch& writes);
  void take_turn(Turn& turn, bool on_the_pool, match::WriteBatch& writes);
  void play(Turn& turn, bool on_the_pool);

  engine::Pool& pool_;
  const engine::Schedule schedule_;
  const TickObserver observer_;
  const Now now_;
  const Pairing pairing_;
  const Clock::time_point epoch_;
  std::atomic<std::uint64_t> failed_matches_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  UpdateQueue turns_;  // excludes updates in progress
  std::array<std::size_t, kPhases> matches_by_phase_{};
  int matches_on_the_pool_ = 0;
  std::optional<Clock::time_point> alarm_;  // when some sleeping thread will wake by itself
};

}  // namespace redoubt::host
