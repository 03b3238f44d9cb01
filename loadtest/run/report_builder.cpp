#include "loadtest/run/report_builder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "loadtest/run/games.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

// A longer run gets longer steps, which bounds its report.
constexpr double kMaxPoints = 600;
constexpr double kShortestPlottedS = 0.1;
constexpr double kLoggedProgressS = 5;

}  // namespace

std::string report_load(const Scenario& scenario) {
  return describe_load(scenario) +
         (std::ranges::all_of(scenario.games(), has_bots) ? "" : ", with clients that only watch");
}

ReportBuilder::ReportBuilder(const Options& options, const Stats& before)
    : options_(options), warming_up_(options.scenario.warm_up.count() > 0) {
  const Scenario& scenario = options.scenario;
  step_s_ = std::ceil(seconds_in(scenario.warm_up + scenario.duration()) / kMaxPoints);
  report_.scenario = printable(scenario.name);
  report_.game = fmt::format("{}", fmt::join(scenario.games(), ", "));
  report_.load = report_load(scenario);
  report_.stats.game_counts = zero_counts(counters_of(scenario, game_schema));
  report_.seed = scenario.seed;
  report_.started_unix_s = seconds_in(std::chrono::system_clock::now().time_since_epoch());
  report_.warm_up_s = seconds_in(scenario.warm_up);
  report_.thresholds = scenario.thresholds;
  warming_up_ ? report_.stats.add_warm_up(before) : report_.stats.add(before);
  if (options_.on_second) options_.on_second(before, static_cast<int>(before.clients));
}

bool ReportBuilder::add_second(const Stats& second, Clock::duration at, int clients,
                               bool ends_phase) {
  const double at_s = seconds_in(at);
  if (options_.on_second) options_.on_second(second, clients);
  window_.add(second);
  cpu_until_s_ = platform::current_usage().cpu_s;
  if (warming_up_) {
    report_.stats.add_warm_up(second);
    measured_from_s_ = at_s;
    cpu_from_s_ = cpu_until_s_;
  } else {
    report_.stats.add(second);
    report_.duration_s = at_s - measured_from_s_;
  }
  show_progress(second, at_s, clients);
  if (ends_phase) warming_up_ = false;

  if (at_s - window_start_s_ < (ends_phase ? kShortestPlottedS : step_s_ - 0.5)) return false;
  plot(at_s, clients);
  window_ = {};
  window_start_s_ = at_s;
  return true;
}

Report ReportBuilder::finish(const Stats& after) {
  if (platform::standard_error_is_terminal()) fmt::print(stderr, "\n");
  if (options_.on_second) options_.on_second(after, 0);
  report_.stats.add(after);
  const double cpu_s = cpu_until_s_ - cpu_from_s_;
  report_.generators = {{options_.version, platform::this_machine(),
                         report_.duration_s > 0 ? cpu_s / report_.duration_s : 0,
                         report_.stats.generator_lag.quantile_ms(0.99)}};
  return report_;
}

void ReportBuilder::plot(double at_s, int clients) {
  const auto put = [&](const std::string& name, double value) {
    report_.timeline[name].push_back({at_s, value});
  };
  const auto put_rate = [&](const char* name, std::uint64_t count) {
    put(name, static_cast<double>(count) / (at_s - window_start_s_));
  };
  put("clients", clients);
  put_rate("commands_per_s", window_.commands);
  put_rate("snapshots_per_s", window_.snapshots);
  put_rate("bytes_per_s", window_.bytes_received);
  put_rate("faults_per_s", window_.errors + window_.disconnects + window_.desyncs);
  for (const auto& timing : kLatencies) {
    const LatencyHistogram& samples = window_.*timing.member;
    if (samples.count() == 0) continue;
    const std::string key = timing.key;
    put(key + ".p50", samples.quantile_ms(0.5));
    put(key + ".p99", samples.quantile_ms(0.99));
    put(key + ".max", samples.max_ms);
  }
}

// A terminal gets one line that keeps changing, and a log a new one now and then.
void ReportBuilder::show_progress(const Stats& second, double at_s, int clients) {
  const bool is_live = platform::standard_error_is_terminal();
  if (!is_live && at_s < next_progress_s_) return;
  next_progress_s_ = std::floor(at_s) + kLoggedProgressS;
  const Stats& total = report_.stats;
  fmt::print(stderr,
             "{}{:>4.0f}/{:.0f} s{}: {} clients, p99 now {:.0f} ms, so far {:.0f} ms, faults: {}{}",
             is_live ? "\r" : "", at_s,
             report_.warm_up_s + seconds_in(options_.scenario.duration()),
             warming_up_ ? " (warm-up)" : "", clients, second.command_latency.quantile_ms(0.99),
             total.command_latency.quantile_ms(0.99),
             total.errors + total.disconnects + total.desyncs, is_live ? "\x1b[K" : "\n");
}

}  // namespace redoubt::loadtest
