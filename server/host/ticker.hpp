// Ticks every match: spread over the tick's period, and earliest deadline first.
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

// How one match's turn went, its tick and all round it.
struct TurnReport {
  bool late = false;           // it ended after the next was due
  Clock::duration lateness{};  // from when it was due until it began
  Clock::duration length{};
  bool on_the_pool = false;
  std::uint64_t tiles_rebuilt = 0;
};

// Called on the threads that tick, several at a time.
struct TickObserver {
  std::function<void(const engine::TickTiming& timing, const TurnReport& turn)> ticked;
  std::function<void(std::uint64_t ticks)> skipped;
};

// A tick cannot be interrupted, so a heavy match must never hold the only thread that a light one
// could run on. One match at a time forks its tick over the pool. The others each run whole, on the
// thread that took their turn; but one that is too heavy for that waits for the pool.
class Ticker {
 public:
  using Now = std::function<Clock::time_point()>;

  // Any thread may call every method, and `now`.
  Ticker(engine::Pool& pool, engine::Schedule schedule, TickObserver observer, Now now);

  void add(std::unique_ptr<match::Match> match);
  // Takes turns as they fall due, until told to stop. Give it a thread more than the pool has.
  void work(const std::stop_token& stop);
  // Takes the most urgent turn that is due. False if there is none.
  bool take_turn();
  // Of the turns that could be taken.
  [[nodiscard]] std::optional<Clock::time_point> next_due();
  // Suspends every match. No turn may be under way.
  void suspend_all();
  // Those whose turn threw. Each was stopped, alone.
  [[nodiscard]] std::uint64_t failed_matches() const { return failed_matches_; }

 private:
  // Matches that share a phase share a wake-up, so even hundreds cost few of those.
  static constexpr std::size_t kPhases = 8;

  struct Turn {
    std::unique_ptr<match::Match> match;
    Pacer pacer;
    std::size_t phase = 0;
  };
  // By when each is due. All have the same period, so that is the order of their deadlines too.
  using TurnQueue = std::multimap<Clock::time_point, Turn>;

  [[nodiscard]] TurnQueue::iterator first_ready();
  void play(Turn& turn, bool on_the_pool);

  engine::Pool& pool_;
  const engine::Schedule schedule_;
  const TickObserver observer_;
  const Now now_;
  const Clock::time_point epoch_;
  std::atomic<std::uint64_t> failed_matches_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  TurnQueue turns_;  // but for the turns that are under way
  std::array<std::size_t, kPhases> matches_by_phase_{};
  bool pool_taken_ = false;
  std::optional<Clock::time_point> alarm_;  // when some sleeping thread will wake by itself
};

}  // namespace redoubt::host
