// The clients of one match. When it ends or reaches its lifetime they move to a new one, so the
// load stays level. While their own server is draining or unreachable, they use another.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "loadtest/bots/server_api.hpp"
#include "loadtest/bots/simulated_client.hpp"

namespace redoubt::loadtest {

// It must not be destroyed while it is active and the io_context still runs.
class ClientGroup {
 public:
  // No two groups of a run have the same `slot.index`.
  ClientGroup(RunContext& context, Game& game, Slot slot);
  ClientGroup(const ClientGroup&) = delete;
  ClientGroup& operator=(const ClientGroup&) = delete;

  // advance() calls these two whenever the group has no match.
  void open(MatchOpened opened);
  void join(const std::string& match_id);

  // Does what is due, and returns when to call it next.
  Clock::time_point advance(Clock::time_point now) {
    if (now >= next_update_) update(now);
    return opening_ ? now : next_update_;
  }
  // Its clients leave for good.
  void stop();
  void abandon(Clock::time_point now);

  [[nodiscard]] int count(SimulatedClient::State state) const;
  // Some client is connected, or is about to be.
  [[nodiscard]] bool is_active() const;
  // No client is left to play.
  [[nodiscard]] bool has_failed() const;

 private:
  void update(Clock::time_point now);
  void open_next_match(Clock::time_point now);
  void on_failed_open(const Error& error, bool server_has_left);

  RunContext& context_;
  const MatchPlan& match_;
  int number_;
  int turn_;    // among the servers, so that each gets its share of every kind
  Url server_;  // which its clients refer to
  std::deque<SimulatedClient> clients_;
  Clock::time_point next_update_;
  Clock::time_point joined_;
  std::uint64_t matches_ = 0;  // that it has joined
  bool stopped_ = false;
  bool opening_ = false;
  bool cannot_open_ = false;
  int failed_opens_ = 0;  // in a row
  Clock::time_point first_failed_open_;
  std::size_t servers_skipped_ = 0;  // while opening the present match
  Clock::time_point next_open_;
};

}  // namespace redoubt::loadtest
