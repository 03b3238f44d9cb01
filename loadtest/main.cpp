// The `redoubt-loadtest` program: reads the command line, and applies its flags to the scenario.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "loadtest/metrics/exporter.hpp"
#include "loadtest/report/threshold.hpp"
#include "loadtest/run/games.hpp"
#include "loadtest/run/subcommands.hpp"
#include "loadtest/scenario/scenario_file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/variable.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

using Words = std::vector<std::string>;

struct Arguments {
  Options options{.version = REDOUBT_VERSION};
  std::string scenario;
  // The flags' overrides, applied once the scenario has been read.
  std::vector<std::function<void(Scenario&)>> changes;
  Words thresholds;
  std::string ca_file;
  std::string metrics_address;
  Outputs outputs;
  SearchFlags search;
  Words reports;
};

// Turns a parser's error into a usage error.
template <class Value>
Value or_usage_error(const std::string& flag, Result<Value> value) {
  if (!value) throw CLI::ValidationError(flag, value.error().message());
  return *value;
}

// Unlike CLI::Range, it refuses NaN.
CLI::Validator within(double min, double max) {
  return {[=](const std::string& word) {
            const std::optional<double> number = parse_number(word);
            if (number && *number >= min && *number <= max) return std::string();
            return fmt::format("{} is not a number from {} to {}", quote(word), min, max);
          },
          ""};
}

void declare_servers(CLI::App& command, Arguments& arguments) {
  Options& options = arguments.options;
  const auto add_urls = [&](const std::string& flag, std::vector<Url>& urls, const char* help) {
    const auto keep = [flag, &urls](const Words& words) {
      for (const std::string& word : words) urls.push_back(or_usage_error(flag, parse_url(word)));
    };
    return command.add_option_function<Words>(flag, keep, help)->type_name("URL");
  };
  CLI::Option* url = add_urls("--url", options.servers,
                              "A server to load; may repeat. Without it, a local one is started");
  add_urls("--ops-url", options.ops, "A server's ops address, for its own figures; may repeat")
      ->needs(url);
  command.add_option("--ca-file", arguments.ca_file, "For https, trust these certificates alone")
      ->type_name("FILE");
  command.add_option("--password", options.password, "The servers' password")
      ->envname("REDOUBT_PASSWORD");
  command
      .add_option(
          "--load-test-token", options.load_test_token,
          "The servers' load-test token, for a run from another machine or on a public server")
      ->envname("REDOUBT_LOAD_TEST_TOKEN")
      ->check([](const std::string& token) {
        return std::string(printable(token) == token ? "" : "it must be one line of text");
      });
  command
      .add_option("--metrics-listen", arguments.metrics_address, "Serve Prometheus metrics here")
      ->type_name("HOST:PORT");
}

void declare_game(CLI::App& command, Arguments& arguments) {
  const auto keep = [&arguments](const std::string& word) {
    const std::string game = or_usage_error("--game", parse_game_name(word));
    arguments.changes.emplace_back([game](Scenario& scenario) {
      if (scenario.game != game) scenario.match.game_settings.clear();
      scenario.game = game;
    });
  };
  command
      .add_option_function<std::string>("--game", keep, "The game that the matches play (defense)")
      ->type_name("NAME");
}

void declare_load(CLI::App& command, Arguments& arguments) {
  const auto add = [&]<class Value>(const char* flag, const char* kind, const char* help,
                                    void (*change)(Scenario&, Value)) {
    const auto keep = [&arguments, change](const Value& value) {
      arguments.changes.emplace_back([=](Scenario& scenario) { change(scenario, value); });
    };
    return command.add_option_function<Value>(flag, keep, help)->type_name(kind);
  };
  std::string names;
  for (const std::string& name : bundled_scenarios()) names += name + ", ";
  command.add_option("--scenario", arguments.scenario, names + "or a TOML file; flags win over it")
      ->type_name("NAME|FILE");
  add(
      "--matches", "N", "Matches at once, at the peak (1)",
      +[](Scenario& s, int count) { s.set_peak_matches(count); })
      ->check(within(1, kMaxMatches));
  add(
      "--players", "N", "Players in each match (4)",
      +[](Scenario& s, int count) { s.match.players = count; })
      ->check(within(0, kMaxPlayers));
  add(
      "--spectators", "N", "Spectators of each match (0)",
      +[](Scenario& s, int count) { s.match.spectators = count; })
      ->check(within(0, kMaxSpectators));
  add(
      "--enemies", "N", "Hold this many enemies alive in each match, in place of the waves",
      +[](Scenario& s, int count) { s.match.enemies = count; })
      ->check(within(0, kMaxEnemies));
  add(
      "--view", "METRES", "The side of each client's view (96)",
      +[](Scenario& s, double side_m) { s.match.view_m = static_cast<float>(side_m); })
      ->check(within(1, kMaxViewM));
  add(
      "--seed", "N", "Of the matches and the bots' choices (1)",
      +[](Scenario& s, std::uint64_t seed) { s.seed = seed; })
      ->check(within(0, static_cast<double>(kMaxSeed)));
  add(
      "--map", "NAME|FILE", "A map that the server has, or a file for local tower defense",
      +[](Scenario& s, std::string map) { s.match.map = std::move(map); });
  add(
      "--rules", "NAME|FILE", "Rules that the server has, or a file for local tower defense",
      +[](Scenario& s, std::string rules) { s.match.rules = std::move(rules); });

  const auto add_time = [&](const char* flag, const char* help,
                            Result<Clock::duration> (*parse)(std::string_view),
                            void (*change)(Scenario&, Clock::duration)) {
    const auto keep = [=, &arguments](const std::string& word) {
      const Clock::duration span = or_usage_error(flag, parse(word));
      arguments.changes.emplace_back([=](Scenario& scenario) { change(scenario, span); });
    };
    command.add_option_function<std::string>(flag, keep, help)->type_name("TIME");
  };
  add_time("--duration", "How long to measure (30s)", parse_duration,
           [](Scenario& s, Clock::duration span) { s.set_duration(span); });
  add_time("--warm-up", "How long to play before that (0s)", parse_duration_or_zero,
           [](Scenario& s, Clock::duration span) { s.warm_up = span; });
  add_time("--delay", "Delay each client's bytes by this in each direction, up to 2s (0s)",
           parse_delay, [](Scenario& s, Clock::duration span) { s.network.delay = span; });
  add_time("--jitter", "Vary that delay by up to this either way, up to 2s (0s)", parse_delay,
           [](Scenario& s, Clock::duration span) { s.network.jitter = span; });
  command.add_flag_callback(
      "--record",
      [&arguments] { arguments.changes.emplace_back([](Scenario& s) { s.record = true; }); },
      "Have a local server record its matches, in a temporary folder");
}

void declare_report(CLI::App& command, Arguments& arguments) {
  // They are checked later, once the game and so its counters are known.
  command
      .add_option("--threshold", arguments.thresholds,
                  "Fail unless this holds, as in 'command_latency_ms.p99<100'; may repeat")
      ->type_name("CONDITION")
      ->allow_extra_args(false);
  command.add_option("--json", arguments.outputs.json, "Write the report as JSON")
      ->type_name("FILE");
  command.add_option("--html", arguments.outputs.html, "Write the report as a page with charts")
      ->type_name("FILE");
}

void declare(CLI::App& program, Arguments& arguments) {
  CLI::App& search =
      *program.add_subcommand("search", "Find the most matches that meet the thresholds");
  CLI::App& merge = *program.add_subcommand("merge", "Join the reports of runs made side by side");
  CLI::App& compare = *program.add_subcommand("compare", "Show what changed between two reports");
  program.require_subcommand(0, 1);
  for (CLI::App* command : {&program, &search}) {
    declare_servers(*command, arguments);
    declare_game(*command, arguments);
    declare_load(*command, arguments);
    declare_report(*command, arguments);
  }
  search.add_option("--max-matches", arguments.search.max_matches, "Try no more than this (10000)")
      ->check(within(1, kMaxMatches));
  search
      .add_option("--precision", arguments.search.precision_percent,
                  "Stop within this percentage (5)")
      ->check(within(0, 100));
  search
      .add_option_function<double>(
          "--cores", [&arguments](const double& cores) { arguments.search.cores = cores; },
          "The servers' cores, if they are not as many as their threads")
      ->check(within(0.01, 100'000));
  merge.add_option("reports", arguments.reports, "JSON reports")->required()->expected(1, 1000);
  declare_report(merge, arguments);
  compare.add_option("reports", arguments.reports, "Two JSON reports: before and after")
      ->required()
      ->expected(2);
}

// Checks what depends on several flags, or on the flags and the scenario together.
Result<> check_combination(const Options& options, const GameSchema& schema) {
  const GameCounts game_counts = zero_counts(schema.counters);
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
  return check_size(options.scenario).and_then([&] {
    return check_for_game(options.scenario, schema);
  });
}

int start_load(Arguments& arguments, bool searches) {
  Options& options = arguments.options;
  const Result<Scenario> scenario =
      arguments.scenario.empty() ? Scenario{} : find_scenario(arguments.scenario, game_schema);
  if (!scenario) return print_error(scenario.error());
  options.scenario = *scenario;
  for (const auto& change : arguments.changes) change(options.scenario);
  for (const std::string& text : arguments.thresholds) options.scenario.thresholds.push_back(text);
  const GameSchema schema = game_schema(options.scenario.game);
  if (const Result<> valid = check_combination(options, schema); !valid)
    return print_error(valid.error(), kUsageError);

  if (!arguments.ca_file.empty()) {
    const Result<client::Trust> trust = client::read_trust(arguments.ca_file);
    if (!trust) return print_error(trust.error());
    options.trust = *trust;
  }
  Exporter exporter(schema.counters);
  if (!arguments.metrics_address.empty()) {
    const Result<std::string> url = exporter.listen(arguments.metrics_address);
    if (!url) return print_error(url.error());
    fmt::print(stderr, "metrics: {}\n", *url);
    options.on_second = [&](const Stats& second, int clients) { exporter.add(second, clients); };
  }
  if (!scenario->description.empty())
    fmt::print(stderr, "{}\n", escape_for_terminal(scenario->description));
  if (!has_bots(options.scenario.game)) {
    fmt::print(stderr,
               "note: there are no bots for the game {}, so clients only join, start the match and "
               "watch; command latency is that of Ready\n",
               quote(options.scenario.game));
  }
  return searches ? search_command(options, arguments.search, arguments.outputs)
                  : run_command(options, arguments.outputs);
}

// So that one env file gives this program and a server the same secrets.
void clean_secret_variables() {
  for (const auto& [name, value] : platform::variables()) {
    if (name != "REDOUBT_PASSWORD" && name != "REDOUBT_LOAD_TEST_TOKEN") continue;
    platform::set_variable(name, clean_variable(value));
  }
}

int run_program(int argc, char** argv) {
  clean_secret_variables();
  CLI::App program("Loads a Redoubt server with bots that play, and checks what they are sent",
                   "redoubt-loadtest");
  program.set_version_flag("--version", "redoubt-loadtest " REDOUBT_VERSION);
  Arguments arguments;
  declare(program, arguments);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? kSuccess : kUsageError;
  }
  if (program.got_subcommand("merge"))
    return merge_command(arguments.reports, arguments.thresholds, arguments.outputs);
  if (program.got_subcommand("compare"))
    return compare_command(arguments.reports.at(0), arguments.reports.at(1));
  return start_load(arguments, program.got_subcommand("search"));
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
