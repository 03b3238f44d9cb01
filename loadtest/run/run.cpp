#include "loadtest/run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <list>
#include <thread>
#include <utility>

#include "loadtest/bots/client_group.hpp"
#include "loadtest/run/local_server.hpp"
#include "loadtest/run/report_builder.hpp"
#include "loadtest/run/scraper.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

// Sockets are read, and commands sent, this often. Sleeping in between, instead of waking for each
// message, spares both this process and a server beside it thousands of context switches a second.
constexpr Clock::duration kPulse = 1ms;
// A pulse reads all that has come, but a flood must not keep it for ever.
constexpr Clock::duration kLongestPulse = 500ms;
constexpr Clock::duration kJoinTimeout = 30s;
constexpr Clock::duration kLeaveTimeout = 15s;

std::atomic<bool> interrupted = false;

class Run {
 public:
  explicit Run(const Options& options) : scenario_(options.scenario), trial_{io_, options} {
    for (const Url& ops : options.ops) scrapers_.emplace_back(trial_, ops);
    break_long_pulses();
  }

  // All are opened before anyone joins, so that no bot is counted for much longer than another.
  Result<> open_first_matches() {
    std::list<std::string> ids;
    while (std::ssize(squads_) < scenario_.matches) {
      std::optional<Result<std::string>> id;
      squads_.emplace_back(trial_, next_number_++).open([&](const auto& opened, Presence) {
        id = opened;
      });
      for (; !id && !interrupted; io_.restart()) io_.run_one();
      if (!id) return fail("", "interrupted before the run began");
      if (!*id) return fail(id->error());
      ids.push_back(**id);
    }
    for (Squad& squad : squads_) {
      squad.join(ids.front());
      ids.pop_front();
    }
    return {};
  }

  Report play() {
    pulse_until(Clock::now() + kJoinTimeout,
                [&] { return interrupted || count(Bot::State::joining) == 0; });
    Recorder recorder(trial_.options, std::exchange(trial_.tally, {}));
    trial_.start = next_pulse_ = Clock::now();
    trial_.end = trial_.start + scenario_.warm_up + scenario_.duration();
    std::ranges::for_each(scrapers_, &Scraper::scrape);
    fmt::print(stderr, "the clock starts, with {} clients\n", count(Bot::State::playing));

    const bool whole =
        (scenario_.warm_up == 0s || play_until(trial_.start + scenario_.warm_up, recorder)) &&
        play_until(trial_.end, recorder);
    trial_.end = std::min(trial_.end, Clock::now());
    see_out();

    Report report = recorder.finish(trial_.tally);
    report.cut_short = !whole;
    for (const Scraper& scraper : scrapers_) report.servers.push_back(scraper.report());
    return report;
  }

 private:
  // False if it was cut short.
  bool play_until(Clock::time_point end, Recorder& recorder) {
    for (;;) {
      const auto second =
          std::chrono::floor<std::chrono::seconds>(Clock::now() - trial_.start) + 1s;
      pulse_until(std::min(end, trial_.start + second), [] { return interrupted.load(); });
      const bool cut_short =
          interrupted || (!squads_.empty() && std::ranges::all_of(squads_, &Squad::has_failed));
      const Clock::time_point now = Clock::now();
      note_lag(now);
      const bool ends = cut_short || now >= end;
      const int clients = count(Bot::State::playing) + count(Bot::State::leaving);
      const bool plotted =
          recorder.add_second(std::exchange(trial_.tally, {}), now - trial_.start, clients, ends);
      if (plotted || ends) std::ranges::for_each(scrapers_, &Scraper::scrape);
      if (ends) return !cut_short;
    }
  }

  void see_out() {
    leavers_.splice(leavers_.end(), squads_);
    pulse_until(Clock::now() + kLeaveTimeout, [&] {
      return leavers_.empty() && std::ranges::none_of(scrapers_, &Scraper::is_busy);
    });
    for (Squad& squad : leavers_) squad.abandon(Clock::now());
    if (std::ranges::any_of(scrapers_, &Scraper::is_busy))
      trial_.tally.add_error("the last scrape was never answered");
  }

  template <class Done>
  void pulse_until(Clock::time_point deadline, const Done& done) {
    while (Clock::now() < deadline && !done()) {
      std::this_thread::sleep_until(next_pulse_);
      io_.restart();
      io_.poll();
      const Clock::time_point now = Clock::now();
      note_lag(now);
      if (now >= trial_.start && now < trial_.end) follow_stages(now);
      for (Squad& squad : squads_) squad.advance(now);
      for (Squad& squad : leavers_) squad.advance(now);
      leavers_.remove_if([](const Squad& squad) { return !squad.is_active(); });
    }
  }

  // Pulses are an open schedule too: each one that a stall delayed is a sample of the lag.
  void note_lag(Clock::time_point now) {
    for (; next_pulse_ <= now; next_pulse_ += kPulse) {
      if (next_pulse_ >= trial_.start && next_pulse_ < trial_.end)
        trial_.tally.generator_lag.record(now - next_pulse_);
    }
  }

  void follow_stages(Clock::time_point now) {
    const int wanted = scenario_.matches_at(now - trial_.start);
    while (std::ssize(squads_) < wanted) squads_.emplace_back(trial_, next_number_++);
    while (std::ssize(squads_) > wanted) {
      squads_.back().dismiss();
      leavers_.splice(leavers_.end(), squads_, std::prev(squads_.end()));
    }
  }

  void break_long_pulses() {
    watchdog_.expires_after(kLongestPulse);
    watchdog_.async_wait([this](const boost::system::error_code& cancelled) {
      if (cancelled) return;
      io_.stop();
      break_long_pulses();
    });
  }

  [[nodiscard]] int count(Bot::State state) const {
    int bots = 0;
    for (const Squad& squad : squads_) bots += squad.count(state);
    return bots;
  }

  const Scenario& scenario_;
  boost::asio::io_context io_{1};
  boost::asio::steady_timer watchdog_{io_};
  Trial trial_;
  std::list<Scraper> scrapers_;
  std::list<Squad> squads_;
  std::list<Squad> leavers_;
  int next_number_ = 0;
  Clock::time_point next_pulse_ = Clock::now();
};

Result<Report> run_on_servers(const Options& options) {
  Run test(options);
  return check_ops(options).and_then([&] { return test.open_first_matches(); }).map([&] {
    return test.play();
  });
}

}  // namespace

void catch_interruptions() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { interrupted = true; });
}

bool was_interrupted() { return interrupted; }

Result<Report> run(Options options) {
  platform::raise_open_file_limit();
  if (!options.servers.empty()) return run_on_servers(options);

  LocalServer server;
  if (const Result<> started = server.start(options.scenario); !started)
    return fail(started.error());
  options.servers = {server.play()};
  options.ops = {server.ops()};
  const std::string load = describe_load(options.scenario);
  options.scenario.match.map.clear();  // they are its defaults now
  options.scenario.match.rules.clear();
  Result<Report> report = run_on_servers(options);
  if (!report) return report;
  report->load = load;
  if (const Result<> stopped = server.stop(); !stopped)
    report->tally.add_error(stopped.error().message());
  return report;
}

}  // namespace redoubt::loadtest
