// One thread's share of a run's matches, with their sockets and counts.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "loadtest/bots/client_group.hpp"

namespace redoubt::loadtest {

// Workers share nothing that changes. Any thread may use one, but only one thread at a time.
class Worker {
 public:
  // The slots are in order of index.
  Worker(const Options& options, std::vector<Slot> slots);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  [[nodiscard]] Result<> open_first_matches();
  void join_first_matches();
  void start_clock(Clock::time_point start, Clock::time_point end);
  // Runs its clients, and adds and removes matches as the stages say.
  void poll_until(Clock::time_point deadline, const std::function<bool()>& done);
  // Its clients leave, as long as it is polled.
  void end_run();
  // Counts an error for whoever has not left.
  void abandon();

  [[nodiscard]] RunContext& context() { return context_; }
  [[nodiscard]] int count(SimulatedClient::State state) const;
  [[nodiscard]] bool has_matches() const { return !groups_.empty(); }
  [[nodiscard]] bool have_all_failed() const;
  [[nodiscard]] bool have_all_left() const { return leaving_.empty(); }

 private:
  // The time is kept here so that a poll does not touch groups that have nothing to do.
  struct Entry {
    std::unique_ptr<ClientGroup> group;
    Clock::time_point due;
  };

  void add_group();
  void follow_stages(Clock::time_point now);
  void record_lag(Clock::time_point now);
  void limit_poll_time();

  const Scenario& scenario_;
  std::vector<Slot> slots_;
  std::vector<int> uses_;  // of each slot so far
  std::map<std::string, std::unique_ptr<Game>> games_;
  boost::asio::io_context io_{1};
  boost::asio::steady_timer watchdog_{io_};
  RunContext context_;
  std::vector<Entry> groups_;  // in the first slots
  std::vector<std::unique_ptr<ClientGroup>> leaving_;
  std::vector<std::string> first_matches_;
  Clock::time_point next_poll_ = Clock::now();
};

}  // namespace redoubt::loadtest
