// The `redoubt-loadtest` program: applies the flags to the scenario, and runs a subcommand.
#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "loadtest/cli/command_line.hpp"
#include "loadtest/metrics/exporter.hpp"
#include "loadtest/report/threshold.hpp"
#include "loadtest/run/games.hpp"
#include "loadtest/run/subcommands.hpp"
#include "loadtest/scenario/scenario_file.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

// Checks what depends on several flags, or on the flags and the scenario together.
Result<> check_combination(const Options& options) {
  const GameCounts game_counts = zero_counts(counters_of(options.scenario, game_schema));
  for (const std::string& text : options.scenario.thresholds) {
    const Result<Threshold> threshold = parse_threshold(text, game_counts);
    if (!threshold)
      return fail("threshold " + quote(text), threshold.error().cause, threshold.error().remedy);
    const bool needs_ops = threshold->key.starts_with(kServerPrefix);
    if (needs_ops && !options.servers.empty() && options.ops.empty()) {
      return fail("threshold " + quote(text), "it needs the server's own figures",
                  "give its ops address with --ops-url");
    }
  }
  for (const MatchPlan& kind : options.scenario.kinds) {
    if (Result<> supported = check_for_game(kind, game_schema(kind.game)); !supported)
      return supported;
  }
  return check_size(options.scenario);
}

int start_load(Arguments& arguments, bool searches) {
  Options& options = arguments.options;
  const Result<Scenario> scenario =
      arguments.scenario.empty() ? Scenario{} : find_scenario(arguments.scenario, game_schema);
  if (!scenario) return print_error(scenario.error());
  options.scenario = *scenario;
  for (const auto& change : arguments.changes) change(options.scenario);
  for (const std::string& text : arguments.thresholds) options.scenario.thresholds.push_back(text);
  if (const Result<> valid = check_combination(options); !valid)
    return print_error(valid.error(), kUsageError);

  if (!arguments.ca_file.empty()) {
    const Result<client::Trust> trust = client::read_trust(arguments.ca_file);
    if (!trust) return print_error(trust.error());
    options.trust = *trust;
  }
  if (!arguments.history.empty()) {
    options.history = std::make_shared<HistoryFile>(arguments.history);
    if (const Result<> opened = options.history->check(); !opened)
      return print_error(opened.error());
  }
  Exporter exporter(counters_of(options.scenario, game_schema));
  if (!arguments.metrics_address.empty()) {
    const Result<std::string> url = exporter.listen(arguments.metrics_address);
    if (!url) return print_error(url.error());
    fmt::print(stderr, "metrics: {}\n", *url);
    options.on_second = [&](const Stats& second, int clients) { exporter.add(second, clients); };
  }
  if (!scenario->description.empty())
    fmt::print(stderr, "{}\n", escape_for_terminal(scenario->description));
  for (const std::string& game : options.scenario.games()) {
    if (has_bots(game)) continue;
    fmt::print(stderr,
               "note: there are no bots for the game {}, so clients only join, start the match and "
               "watch; command latency is that of Ready\n",
               quote(game));
  }
  return searches ? search_command(options, arguments.search, arguments.outputs)
                  : run_command(options, arguments.outputs);
}

int run_program(int argc, char** argv) {
  Arguments arguments{.options = {.version = REDOUBT_VERSION}};
  if (const std::optional<int> status = parse_command_line(argc, argv, arguments)) return *status;
  if (arguments.subcommand == "merge")
    return merge_command(arguments.reports, arguments.thresholds, arguments.outputs);
  if (arguments.subcommand == "compare")
    return compare_command(arguments.reports.at(0), arguments.reports.at(1));
  return start_load(arguments, arguments.subcommand == "search");
}

}  // namespace
}  // namespace redoubt::loadtest

int main(int argc, char** argv) {
  redoubt::platform::prepare_process();
  try {
    return redoubt::loadtest::run_program(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return redoubt::loadtest::kFailure;
  }
}
