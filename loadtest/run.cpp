#include "loadtest/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <deque>

#include "loadtest/api.hpp"
#include "loadtest/squad.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

// Bots are advanced this often, so a command leaves up to this long after it is due.
constexpr Clock::duration kPulse = 2ms;
constexpr Clock::duration kJoinTimeout = 30s;
constexpr Clock::duration kLeaveTimeout = 10s;
constexpr Clock::duration kProgressPeriod = 5s;

class Run {
 public:
  explicit Run(const Options& options) : trial_{io_, options} {
    for (int number = 0; number < options.matches; ++number) squads_.emplace_back(trial_, number);
    signals_.async_wait([this](const auto& cancelled, int) { interrupted_ = !cancelled; });
  }

  // All are opened before anyone joins, so that no bot is counted for much longer than another.
  Result<> open_matches() {
    std::vector<std::string> ids;
    for (const Squad& squad : squads_) {
      std::optional<Result<std::string>> id;
      open_match(io_, squad.server(), trial_.options, [&](const auto& opened) { id = opened; });
      while (!id && !interrupted_) io_.run_one();
      if (!id) return fail("", "interrupted before the run began");
      if (!*id) return fail(id->error());
      ids.push_back(**id);
    }
    for (std::size_t i = 0; i < ids.size(); ++i) squads_[i].join(ids[i]);
    return {};
  }

  Report play() {
    pulse_until(Clock::now() + kJoinTimeout,
                [&] { return interrupted_ || count(Bot::State::joining) == 0; });

    trial_.start = Clock::now();
    trial_.end = trial_.start + trial_.options.duration;
    const auto is_cut_short = [&] {
      return interrupted_ || std::ranges::all_of(squads_, &Squad::has_failed);
    };
    while (Clock::now() < trial_.end && !is_cut_short()) {
      pulse_until(std::min(trial_.end, Clock::now() + kProgressPeriod), is_cut_short);
      show_progress();
    }
    trial_.end = std::min(trial_.end, Clock::now());
    trial_.report.duration_s = std::chrono::duration<double>(trial_.end - trial_.start).count();

    pulse_until(Clock::now() + kLeaveTimeout,
                [&] { return std::ranges::none_of(squads_, &Squad::is_active); });
    for (Squad& squad : squads_) squad.abandon(Clock::now());
    return trial_.report;
  }

 private:
  // Pulses are an open schedule too: each one that a stall delayed is a sample of the lag.
  template <class Done>
  void pulse_until(Clock::time_point deadline, const Done& done) {
    for (Clock::time_point due = Clock::now(); due < deadline && !done();) {
      io_.run_for(kPulse);
      const Clock::time_point now = Clock::now();
      for (; due + kPulse <= now; due += kPulse) {
        if (due >= trial_.start && due < trial_.end)
          trial_.report.generator_lag.record(now - due - kPulse);
      }
      for (Squad& squad : squads_) squad.advance(now);
    }
  }

  [[nodiscard]] int count(Bot::State state) const {
    int bots = 0;
    for (const Squad& squad : squads_) bots += squad.count(state);
    return bots;
  }

  void show_progress() const {
    const Report& report = trial_.report;
    fmt::print(stderr,
               "{:>5} s: {} clients, {} commands, p99 {:.1f} ms, {} errors, {} disconnects\n",
               (Clock::now() - trial_.start) / 1s, count(Bot::State::in_match), report.commands,
               report.command_latency.quantile_ms(0.99), report.errors, report.disconnects);
  }

  boost::asio::io_context io_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work_{
      io_.get_executor()};
  boost::asio::signal_set signals_{io_, SIGINT, SIGTERM};
  bool interrupted_ = false;
  Trial trial_;
  std::deque<Squad> squads_;
};

}  // namespace

Result<Report> run(const Options& options) {
  Run test(options);
  return test.open_matches().map([&] { return test.play(); });
}

}  // namespace redoubt::loadtest
