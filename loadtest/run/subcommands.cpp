#include "loadtest/run/subcommands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <thread>

#include "loadtest/report/compare.hpp"
#include "loadtest/report/html.hpp"
#include "loadtest/report/json.hpp"
#include "loadtest/report/merge.hpp"
#include "loadtest/run/run.hpp"
#include "loadtest/run/search.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

// A server plays on for 30 s in a match that everyone has left.
constexpr Clock::duration kCoolDown = 35s;

// A path that cannot be written is better found out before the run than after it. An earlier report
// is left as it is.
Result<> check_writable(const Outputs& outputs) {
  for (const std::string& path : {outputs.json, outputs.html}) {
    if (path.empty()) continue;
    std::error_code ignored;
    const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
    if (!std::ofstream(path, std::ios::app))
      return fail(path, "cannot write the file: " + std::generic_category().message(errno));
    if (!existed) std::filesystem::remove(path, ignored);
  }
  return {};
}

// Tries both, so that one failure loses only one file.
Result<> write(const Report& report, const Outputs& outputs) {
  const Result<> json =
      outputs.json.empty() ? Result<>() : write_file(outputs.json, to_json(report));
  const Result<> html =
      outputs.html.empty() ? Result<>() : write_file(outputs.html, to_html(report));
  return json ? html : json;
}

int print_lag_error() {
  return print_error({"", "the run is invalid: the load tester itself could not keep up",
                      "use fewer clients, or run it on a machine of its own"},
                     kGeneratorLagged);
}

int publish(const Report& report, const Outputs& outputs) {
  fmt::print("{}\n", escape_lines_for_terminal(to_table(report)));
  for (const auto& [condition, held, finding] : threshold_results(report))
    fmt::print("{:<8}{}: {}\n", held ? "held" : "FAILED", condition, finding);
  const Verdict verdict = verdict_of(report);
  fmt::print("verdict: {}{}\n", name_of(verdict), report.cut_short ? ", but it was cut short" : "");
  std::fflush(stdout);

  for (const std::string& fault : faults_of(report)) print_error({"", fault});
  if (const Result<> written = write(report, outputs); !written)
    return print_error(written.error());
  if (verdict == Verdict::invalid) return print_lag_error();
  return verdict == Verdict::passed ? kSuccess : kFailure;
}

void print_trial(int matches, const Report& report) {
  const std::vector<Figure> figures = figures_of(report);
  const std::vector<std::string> faults = faults_of(report);
  fmt::print("{:>7}{:>9}{:>10}{:>9}{:>8}  {}{}\n", matches, report.stats.clients,
             figure_in(figures, "command_latency_ms.p99").text(),
             figure_in(figures, "server.late_ticks_percent").text(),
             figure_in(figures, "server.cpu_cores").text(), name_of(verdict_of(report)),
             faults.empty() ? "" : ": " + faults.front());
  std::fflush(stdout);
}

void print_capacity(const Capacity& found, const Report& best, const Scenario& scenario,
                    std::optional<double> cores) {
  const bool is_limit = found.finished && found.beyond && found.verdict_beyond == Verdict::failed;
  const int players = count_clients(scenario, found.passed, &MatchPlan::players);
  fmt::print("\nlimit: {}{} matches, {} players and {} spectators\n", is_limit ? "" : "at least ",
             found.passed, players, count_clients(scenario, found.passed, &MatchPlan::spectators));
  const Figure threads = figure_in(figures_of(best), "server.threads");
  if (!cores && threads.value > 0) cores = threads.value;
  if (cores) {
    fmt::print("per core: {:.1f} matches and {:.1f} players, of {:g} cores\n",
               found.passed / *cores, players / *cores, *cores);
  } else {
    fmt::print("per core: unknown; give --ops-url or --cores\n");
  }
  std::fflush(stdout);
}

void cool_down() {
  fmt::print(stderr, "waiting {} s for the last trial's matches to stop\n", kCoolDown / 1s);
  const Clock::time_point until = Clock::now() + kCoolDown;
  while (Clock::now() < until && !was_interrupted()) std::this_thread::sleep_for(100ms);
}

}  // namespace

int print_error(const Error& error, int status) {
  fmt::print(stderr, "error: {}\n", error.message());
  return status;
}

int run_command(const Options& options, const Outputs& outputs) {
  catch_interruptions();
  const Result<Report> report = check_writable(outputs).and_then([&] { return run(options); });
  return report ? publish(*report, outputs) : print_error(report.error());
}

int search_command(Options options, const SearchFlags& flags, const Outputs& outputs) {
  if (const Result<> writable = check_writable(outputs); !writable)
    return print_error(writable.error());
  catch_interruptions();
  if (options.scenario.thresholds.empty()) {
    options.scenario.thresholds = {"command_latency_ms.p99<100"};
    if (options.servers.empty() || !options.ops.empty())
      options.scenario.thresholds.emplace_back("server.late_ticks_percent<0.5");
  }
  const Scenario shape = options.scenario;
  const SearchPlan plan{shape.peak_matches(),
                        std::min(flags.max_matches, kMaxClients / shape.clients_per_match()),
                        flags.precision_percent / 100};

  std::optional<Report> best;
  int trials = 0;
  const Capacity found = search(plan, [&](int matches) -> std::optional<Verdict> {
    if (trials++ > 0 && !options.servers.empty()) cool_down();
    if (was_interrupted()) return std::nullopt;
    options.scenario = shape;
    options.scenario.set_peak_matches(matches);
    const Result<Report> report = run(options);
    // A load that cannot be set up, as for a server's own limits, says nothing of its speed.
    if (!report) print_error(report.error());
    if (!report || was_interrupted()) return std::nullopt;
    if (trials == 1) fmt::print("matches  clients    p99 ms   late %   cores  verdict\n");
    print_trial(matches, *report);
    const Verdict verdict = verdict_of(*report);
    if (verdict == Verdict::passed) best = *report;
    return verdict;
  });

  if (best) {
    print_capacity(found, *best, shape, flags.cores);
    if (const Result<> written = write(*best, outputs); !written)
      return print_error(written.error());
  }
  if (!found.finished) return print_error({"", "the search did not finish"});
  if (found.verdict_beyond == Verdict::invalid) return print_lag_error();
  return best ? kSuccess : print_error({"", "not even one match meets the thresholds"});
}

int merge_command(const std::vector<std::string>& paths, const std::vector<std::string>& thresholds,
                  const Outputs& outputs) {
  std::vector<Report> reports;
  for (const std::string& path : paths) {
    Result<Report> report = read_report(path);
    if (!report) return print_error(report.error());
    reports.push_back(std::move(*report));
  }
  Result<Report> merged = merge(reports);
  if (!merged) return print_error(merged.error());
  for (const std::string& text : thresholds) {
    if (const Result<Threshold> parsed = parse_threshold(text, merged->stats.game_counts); !parsed)
      return print_error({"--threshold", parsed.error().cause, parsed.error().remedy}, kUsageError);
  }
  merged->thresholds.insert(merged->thresholds.end(), thresholds.begin(), thresholds.end());
  return publish(*merged, outputs);
}

int compare_command(const std::string& before, const std::string& after) {
  const Result<Report> first = read_report(before);
  if (!first) return print_error(first.error());
  const Result<Report> second = read_report(after);
  if (!second) return print_error(second.error());
  fmt::print("{}", escape_lines_for_terminal(compare(*first, *second)));
  return kSuccess;
}

}  // namespace redoubt::loadtest
