// The timing of what a browser sends besides commands. Time is a parameter.
#pragma once

#include <cstdint>
#include <deque>

#include "loadtest/metrics/latency_histogram.hpp"

namespace redoubt::loadtest {

// An action that is repeated during the first `share` of every cycle of 20 s.
class Bursts {
 public:
  static constexpr std::chrono::seconds kCycle{20};

  Bursts() = default;
  // `phase`, from 0 to 1, is how far into a cycle `now` is.
  Bursts(Clock::duration period, double share, Clock::time_point now, double phase);

  // True if the action is due. Like a browser's frames, those that were missed are not made up.
  bool take(Clock::time_point now);
  [[nodiscard]] Clock::time_point next() const { return next_; }

 private:
  void schedule(Clock::time_point earliest);

  Clock::duration period_{};
  Clock::duration length_{};
  Clock::time_point origin_;
  Clock::time_point next_ = Clock::time_point::max();
};

// When a browser gives up a quiet socket, as in client/js/src/monitored_socket.ts and timeouts.ts.
// It counts silence in firings of a timer, so it cannot take its own lag for the server's.
class SilenceWatch {
 public:
  enum class Action : std::uint8_t { none, echo, reconnect };

  void on_connecting(Clock::time_point now);
  void on_open();
  void on_message(bool is_welcome);
  [[nodiscard]] Action check(Clock::time_point now);
  [[nodiscard]] Clock::time_point next() const { return next_; }

 private:
  enum class Stage : std::uint8_t { opening, greeting, joined };

  struct Socket {
    Stage stage = Stage::opening;
    int silent_checks = 0;
    int joined_checks = 0;
    int busy_checks = 0;   // in a row
    bool is_fast = false;  // so a silence is the server's, and not a slow link's
  };

  [[nodiscard]] int allowed_checks() const;
  void grow_patience();

  Clock::time_point next_;
  Socket socket_;
  int open_checks_ = 12;
  int hung_opens_ = 0;  // in a row
  int scale_ = 1;       // of every silence that is allowed once a socket is open
};

// A server answers only the latest of a player's queued previews, so that answer ends the wait of
// each earlier one too.
class PendingPreviews {
 public:
  [[nodiscard]] std::uint32_t next_sequence() const { return sent_count_ + 1; }
  void add(Clock::time_point now, LatencyHistogram& latency);
  void settle_up_to(std::uint32_t sequence, Clock::time_point now, LatencyHistogram& latency);

 private:
  std::uint32_t sent_count_ = 0;
  std::deque<Clock::time_point> sent_;  // of the latest sequences
};

}  // namespace redoubt::loadtest
