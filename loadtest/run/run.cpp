#include "loadtest/run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <future>
#include <list>
#include <utility>

#include "loadtest/run/local_server.hpp"
#include "loadtest/run/report_builder.hpp"
#include "loadtest/run/scraper.hpp"
#include "loadtest/run/worker.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration kJoinTimeout = 30s;
constexpr Clock::duration kLeaveTimeout = 15s;

std::atomic<bool> interrupted = false;

// Drives the workers a second at a time, and sums what they counted in between.
class Run {
 public:
  explicit Run(const Options& options) : options_(options), scenario_(options.scenario) {
    std::vector<std::vector<Slot>> shares(options.threads);
    for (const Slot& slot : assign_slots(scenario_, scenario_.peak_matches()))
      shares[(slot.ordinal + slot.kind) % options.threads].push_back(slot);
    for (std::vector<Slot>& slots : shares) workers_.emplace_back(options, std::move(slots));
    for (const Url& ops : options.ops) scrapers_.emplace_back(workers_.front().context(), ops);
  }

  // All are opened before anyone joins, so that no client is counted for much longer than another.
  Result<> open_first_matches() {
    for (Worker& worker : workers_) {
      if (Result<> opened = worker.open_first_matches(); !opened) return opened;
    }
    return {};
  }

  Report play() {
    join_first_matches();
    ReportBuilder builder(options_, collect());
    start_ = Clock::now();
    const Clock::time_point end = start_ + scenario_.warm_up + scenario_.duration();
    for (Worker& worker : workers_) worker.start_clock(start_, end);
    std::ranges::for_each(scrapers_, &Scraper::scrape);
    fmt::print(stderr, "the clock starts, with {} clients\n",
               count(SimulatedClient::State::playing));

    const bool completed =
        (scenario_.warm_up == 0s || play_until(start_ + scenario_.warm_up, builder)) &&
        play_until(end, builder);
    disconnect_all();

    Report report = builder.finish(collect());
    report.cut_short = !completed;
    if (const Result<> written = options_.history ? options_.history->check() : Result<>();
        !written)
      report.stats.add_error(written.error().message());
    for (const Scraper& scraper : scrapers_) report.servers.push_back(scraper.report());
    return report;
  }

 private:
  // The first worker, which also runs the scrapers, stays on this thread.
  void in_parallel(const std::function<void(Worker&)>& job) {
    std::vector<std::future<void>> others;
    for (auto worker = std::next(workers_.begin()); worker != workers_.end(); ++worker)
      others.push_back(std::async(std::launch::async, job, std::ref(*worker)));
    job(workers_.front());
    for (std::future<void>& other : others) other.get();
  }

  // A worker whose clients have joined keeps reading for them until the others' have too.
  void join_first_matches() {
    const Clock::time_point deadline = Clock::now() + kJoinTimeout;
    std::atomic<int> waiting = options_.threads;
    in_parallel([&](Worker& worker) {
      worker.join_first_matches();
      worker.poll_until(deadline, [&] {
        return interrupted || worker.count(SimulatedClient::State::joining) == 0;
      });
      --waiting;
      worker.poll_until(deadline, [&] { return waiting == 0; });
    });
  }

  // False if it was cut short.
  bool play_until(Clock::time_point end, ReportBuilder& builder) {
    for (;;) {
      const auto second = std::chrono::floor<std::chrono::seconds>(Clock::now() - start_) + 1s;
      const Clock::time_point deadline = std::min(end, start_ + second);
      in_parallel([&](Worker& worker) { worker.poll_until(deadline, was_interrupted); });
      const bool cut_short =
          interrupted || (std::ranges::any_of(workers_, &Worker::has_matches) &&
                          std::ranges::all_of(workers_, &Worker::have_all_failed));
      const Clock::time_point now = Clock::now();
      const bool ends = cut_short || now >= end;
      const int clients =
          count(SimulatedClient::State::playing) + count(SimulatedClient::State::leaving);
      const bool plotted = builder.add_second(collect(), now - start_, clients, ends);
      if (plotted || ends) std::ranges::for_each(scrapers_, &Scraper::scrape);
      if (ends) return !cut_short;
    }
  }

  void disconnect_all() {
    const Clock::time_point deadline = Clock::now() + kLeaveTimeout;
    const auto is_scraping = [&] { return std::ranges::any_of(scrapers_, &Scraper::is_busy); };
    in_parallel([&](Worker& worker) {
      const bool scrapes = &worker == &workers_.front();
      worker.end_run();
      worker.poll_until(deadline,
                        [&] { return worker.have_all_left() && !(scrapes && is_scraping()); });
      worker.abandon();
    });
    if (is_scraping())
      workers_.front().context().stats.add_error("the last scrape was never answered");
  }

  // Takes the workers' counts, and tells each which servers the others have seen working.
  Stats collect() {
    Stats sum;
    for (Worker& worker : workers_) {
      sum.add(std::exchange(worker.context().stats, {}));
      known_good_servers_.merge(worker.context().known_good_servers);
    }
    for (Worker& worker : workers_) worker.context().known_good_servers = known_good_servers_;
    return sum;
  }

  [[nodiscard]] int count(SimulatedClient::State state) const {
    int clients = 0;
    for (const Worker& worker : workers_) clients += worker.count(state);
    return clients;
  }

  const Options& options_;
  const Scenario& scenario_;
  std::list<Worker> workers_;
  std::list<Scraper> scrapers_;
  std::set<std::string> known_good_servers_;
  Clock::time_point start_;
};

// Only a local server's defaults can be files.
Result<> check_names(const Scenario& scenario) {
  for (const MatchPlan& kind : scenario.kinds) {
    for (const std::string& name : {kind.map, kind.rules}) {
      if (scenario.kinds.size() == 1 || !is_path(name)) continue;
      return fail(name,
                  "a file needs a local server, and must be in the scenario's only kind of defense",
                  "name a map and rules that the server has");
    }
  }
  return {};
}

Result<Report> run_on_servers(const Options& options) {
  Run test(options);
  return check_names(options.scenario)
      .and_then([&] { return check_ops(options); })
      .and_then([&] { return test.open_first_matches(); })
      .map([&] { return test.play(); });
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
  if (const Result<> started = server.start(options); !started) return fail(started.error());
  options.servers = {server.play()};
  options.ops = {server.ops()};
  const std::string load = report_load(options.scenario);
  if (const auto kind = LocalServer::default_kind(options.scenario)) {
    options.scenario.kinds[*kind].map.clear();
    options.scenario.kinds[*kind].rules.clear();
  }
  Result<Report> report = run_on_servers(options);
  if (!report) return report;
  report->load = load;
  if (const Result<> stopped = server.stop(); !stopped)
    report->stats.add_error(stopped.error().message());
  return report;
}

}  // namespace redoubt::loadtest
