// The bots of one match. When it ends or has had its time they move on to a new one, so the load
// stays level. While their own server drains or is away, they play on another.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "loadtest/bots/server_api.hpp"
#include "loadtest/bots/simulated_client.hpp"

namespace redoubt::loadtest {

// It must not be destroyed while it is active and the io_context still runs.
class Squad {
 public:
  // `number` counts the run's squads from 0.
  Squad(Trial& trial, int number);
  Squad(const Squad&) = delete;
  Squad& operator=(const Squad&) = delete;

  // A squad that is left alone does these two by itself.
  void open(MatchOpened opened);
  void join(const std::string& match_id);

  // It costs one comparison unless something is due.
  void advance(Clock::time_point now) {
    if (now >= wake_) wake(now);
  }
  // Its bots leave for good.
  void dismiss();
  void abandon(Clock::time_point now);

  [[nodiscard]] int count(Bot::State state) const;
  // Some bot is connected, or is about to be.
  [[nodiscard]] bool is_active() const;
  // No bot is left to play.
  [[nodiscard]] bool has_failed() const;

 private:
  void wake(Clock::time_point now);
  void move_on(Clock::time_point now);

  Trial& trial_;
  int number_;
  Url server_;  // which its bots refer to
  std::deque<Bot> bots_;
  Clock::time_point wake_;
  Clock::time_point joined_;
  std::uint64_t matches_ = 0;  // that it has joined
  bool dismissed_ = false;
  bool opening_ = false;
  int failed_openings_ = 0;  // in a row
  std::size_t detours_ = 0;  // servers that it has passed over for this opening
  Clock::time_point next_opening_;
};

}  // namespace redoubt::loadtest
