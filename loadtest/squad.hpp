// The bots of one match. When it ends they move on to a new one, so the load stays level.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "loadtest/bot.hpp"

namespace redoubt::loadtest {

class Squad {
 public:
  // `number` counts the run's squads from 0.
  Squad(Trial& trial, int number);
  Squad(const Squad&) = delete;
  Squad& operator=(const Squad&) = delete;

  [[nodiscard]] const Url& server() const { return server_; }

  void join(const std::string& match_id);
  void advance(Clock::time_point now);
  void abandon(Clock::time_point now);

  [[nodiscard]] int count(Bot::State state) const;
  // Some bot is connected, or is about to be.
  [[nodiscard]] bool is_active() const;
  // No bot is left to play.
  [[nodiscard]] bool has_failed() const;

 private:
  void move_on(Clock::time_point now);

  Trial& trial_;
  Url server_;
  std::deque<Bot> bots_;
  bool opening_ = false;
  int failed_openings_ = 0;  // in a row
  Clock::time_point next_opening_;
};

}  // namespace redoubt::loadtest
