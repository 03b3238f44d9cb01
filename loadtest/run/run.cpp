#include "loadtest/run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <list>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

#include "loadtest/bots/client_group.hpp"
#include "loadtest/run/games.hpp"
#include "loadtest/run/local_server.hpp"
#include "loadtest/run/report_builder.hpp"
#include "loadtest/run/scraper.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

// Sockets are read, and commands sent, this often. Sleeping in between, instead of waking for each
// message, spares both this process and a server beside it thousands of context switches a second.
constexpr Clock::duration kPollPeriod = 1ms;
// A poll reads all that has arrived. This limit ends it under a flood of messages.
constexpr Clock::duration kLongestPoll = 500ms;
constexpr Clock::duration kJoinTimeout = 30s;
constexpr Clock::duration kLeaveTimeout = 15s;

std::atomic<bool> interrupted = false;

class Run {
 public:
  explicit Run(const Options& options)
      : scenario_(options.scenario),
        game_(create_game(scenario_.game)),
        context_{io_, options, *game_} {
    for (const Url& ops : options.ops) scrapers_.emplace_back(context_, ops);
    limit_poll_time();
  }

  // All are opened before anyone joins, so that no client is counted for much longer than another.
  Result<> open_first_matches() {
    std::list<std::string> ids;
    while (std::ssize(groups_) < scenario_.matches) {
      std::optional<Result<std::string>> id;
      groups_.emplace_back(context_, next_number_++).open([&](const auto& opened, ServerState) {
        id = opened;
      });
      for (; !id && !interrupted; io_.restart()) io_.run_one();
      if (!id) return fail("", "interrupted before the run began");
      if (!*id) return fail(id->error());
      ids.push_back(**id);
    }
    for (ClientGroup& group : groups_) {
      group.join(ids.front());
      ids.pop_front();
    }
    return {};
  }

  Report play() {
    poll_until(Clock::now() + kJoinTimeout,
               [&] { return interrupted || count(SimulatedClient::State::joining) == 0; });
    ReportBuilder builder(context_.options, std::exchange(context_.stats, {}));
    context_.start = next_poll_ = Clock::now();
    context_.end = context_.start + scenario_.warm_up + scenario_.duration();
    std::ranges::for_each(scrapers_, &Scraper::scrape);
    fmt::print(stderr, "the clock starts, with {} clients\n",
               count(SimulatedClient::State::playing));

    const bool completed =
        (scenario_.warm_up == 0s || play_until(context_.start + scenario_.warm_up, builder)) &&
        play_until(context_.end, builder);
    context_.end = std::min(context_.end, Clock::now());
    disconnect_all();

    Report report = builder.finish(context_.stats);
    report.cut_short = !completed;
    for (const Scraper& scraper : scrapers_) report.servers.push_back(scraper.report());
    return report;
  }

 private:
  // False if it was cut short.
  bool play_until(Clock::time_point end, ReportBuilder& builder) {
    for (;;) {
      const auto second =
          std::chrono::floor<std::chrono::seconds>(Clock::now() - context_.start) + 1s;
      poll_until(std::min(end, context_.start + second), [] { return interrupted.load(); });
      const bool cut_short =
          interrupted ||
          (!groups_.empty() && std::ranges::all_of(groups_, &ClientGroup::has_failed));
      const Clock::time_point now = Clock::now();
      record_lag(now);
      const bool ends = cut_short || now >= end;
      const int clients =
          count(SimulatedClient::State::playing) + count(SimulatedClient::State::leaving);
      const bool plotted = builder.add_second(std::exchange(context_.stats, {}),
                                              now - context_.start, clients, ends);
      if (plotted || ends) std::ranges::for_each(scrapers_, &Scraper::scrape);
      if (ends) return !cut_short;
    }
  }

  void disconnect_all() {
    leaving_.splice(leaving_.end(), groups_);
    poll_until(Clock::now() + kLeaveTimeout, [&] {
      return leaving_.empty() && std::ranges::none_of(scrapers_, &Scraper::is_busy);
    });
    for (ClientGroup& group : leaving_) group.abandon(Clock::now());
    if (std::ranges::any_of(scrapers_, &Scraper::is_busy))
      context_.stats.add_error("the last scrape was never answered");
  }

  template <class Done>
  void poll_until(Clock::time_point deadline, const Done& done) {
    while (Clock::now() < deadline && !done()) {
      std::this_thread::sleep_until(next_poll_);
      io_.restart();
      io_.poll();
      const Clock::time_point now = Clock::now();
      record_lag(now);
      if (now >= context_.start && now < context_.end) follow_stages(now);
      for (ClientGroup& group : groups_) group.advance(now);
      for (ClientGroup& group : leaving_) group.advance(now);
      leaving_.remove_if([](const ClientGroup& group) { return !group.is_active(); });
    }
  }

  // Polls follow a fixed schedule, so every poll that a stall delayed is one sample of the lag.
  void record_lag(Clock::time_point now) {
    for (; next_poll_ <= now; next_poll_ += kPollPeriod) {
      if (next_poll_ >= context_.start && next_poll_ < context_.end)
        context_.stats.generator_lag.record(now - next_poll_);
    }
  }

  void follow_stages(Clock::time_point now) {
    const int wanted = scenario_.matches_at(now - context_.start);
    while (std::ssize(groups_) < wanted) groups_.emplace_back(context_, next_number_++);
    while (std::ssize(groups_) > wanted) {
      groups_.back().stop();
      leaving_.splice(leaving_.end(), groups_, std::prev(groups_.end()));
    }
  }

  void limit_poll_time() {
    watchdog_.expires_after(kLongestPoll);
    watchdog_.async_wait([this](const boost::system::error_code& cancelled) {
      if (cancelled) return;
      io_.stop();
      limit_poll_time();
    });
  }

  [[nodiscard]] int count(SimulatedClient::State state) const {
    int clients = 0;
    for (const ClientGroup& group : groups_) clients += group.count(state);
    return clients;
  }

  const Scenario& scenario_;
  std::unique_ptr<Game> game_;
  boost::asio::io_context io_{1};
  boost::asio::steady_timer watchdog_{io_};
  RunContext context_;
  std::list<Scraper> scrapers_;
  std::list<ClientGroup> groups_;
  std::list<ClientGroup> leaving_;
  int next_number_ = 0;
  Clock::time_point next_poll_ = Clock::now();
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
  const std::string load = report_load(options.scenario);
  if (LocalServer::sets_defaults(options.scenario)) {
    options.scenario.match.map.clear();
    options.scenario.match.rules.clear();
  }
  Result<Report> report = run_on_servers(options);
  if (!report) return report;
  report->load = load;
  if (const Result<> stopped = server.stop(); !stopped)
    report->stats.add_error(stopped.error().message());
  return report;
}

}  // namespace redoubt::loadtest
