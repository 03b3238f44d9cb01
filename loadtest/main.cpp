// The `redoubt-loadtest` program: reads the command line, and lays its flags over the scenario.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "loadtest/metrics/exporter.hpp"
#include "loadtest/report/threshold.hpp"
#include "loadtest/run/subcommands.hpp"
#include "loadtest/scenario/scenario_file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/variable.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

using Words = std::vector<std::string>;

struct Call {
  Options options{.version = REDOUBT_VERSION};
  std::string scenario;
  // What the flags do to it, since they are read before it is.
  std::vector<std::function<void(Scenario&)>> changes;
  Words thresholds;
  std::string ca_file;
  std::string metrics_address;
  Outputs outputs;
  SearchFlags search;
  Words reports;
};

// What a reader of ours refuses is a wrong call.
template <class Value>
Value or_wrong_call(const std::string& flag, Result<Value> value) {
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

void declare_servers(CLI::App& command, Call& call) {
  Options& options = call.options;
  const auto add_urls = [&](const std::string& flag, std::vector<Url>& urls, const char* help) {
    const auto keep = [flag, &urls](const Words& words) {
      for (const std::string& word : words) urls.push_back(or_wrong_call(flag, parse_url(word)));
    };
    return command.add_option_function<Words>(flag, keep, help)->type_name("URL");
  };
  CLI::Option* url = add_urls("--url", options.servers,
                              "A server to load; may repeat. Without it, a local one is started");
  add_urls("--ops-url", options.ops, "A server's ops address, for its own figures; may repeat")
      ->needs(url);
  command.add_option("--ca-file", call.ca_file, "For https, trust these certificates alone")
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
  command.add_option("--metrics-listen", call.metrics_address, "Serve Prometheus metrics here")
      ->type_name("HOST:PORT");
}

void declare_load(CLI::App& command, Call& call) {
  const auto add = [&]<class Value>(const char* flag, const char* kind, const char* help,
                                    void (*change)(Scenario&, Value)) {
    const auto keep = [&call, change](const Value& value) {
      call.changes.emplace_back([=](Scenario& scenario) { change(scenario, value); });
    };
    return command.add_option_function<Value>(flag, keep, help)->type_name(kind);
  };
  std::string names;
  for (const std::string& name : bundled_scenarios()) names += name + ", ";
  command.add_option("--scenario", call.scenario, names + "or a TOML file; flags win over it")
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
      "--map", "NAME|FILE", "A map that the server has, or for a local one a file",
      +[](Scenario& s, std::string map) { s.match.map = std::move(map); });
  add(
      "--rules", "NAME|FILE", "Rules that the server has, or for a local one a file",
      +[](Scenario& s, std::string rules) { s.match.rules = std::move(rules); });

  const auto add_time = [&](const char* flag, const char* help, bool may_be_zero,
                            void (*change)(Scenario&, Clock::duration)) {
    const auto keep = [=, &call](const std::string& word) {
      const bool is_zero = may_be_zero && (word == "0" || word == "0s");
      const Clock::duration span =
          is_zero ? Clock::duration{} : or_wrong_call(flag, parse_duration(word));
      call.changes.emplace_back([=](Scenario& scenario) { change(scenario, span); });
    };
    command.add_option_function<std::string>(flag, keep, help)->type_name("TIME");
  };
  add_time("--duration", "How long to measure (30s)", false,
           [](Scenario& s, Clock::duration span) { s.set_duration(span); });
  add_time("--warm-up", "How long to play before that (0s)", true,
           [](Scenario& s, Clock::duration span) { s.warm_up = span; });
  command.add_flag_callback(
      "--record", [&call] { call.changes.emplace_back([](Scenario& s) { s.record = true; }); },
      "Have a local server record its matches, in a temporary folder");
}

void declare_report(CLI::App& command, Call& call) {
  const auto keep = [&call](const Words& words) {
    for (const std::string& word : words) or_wrong_call("--threshold", parse_threshold(word));
    call.thresholds.insert(call.thresholds.end(), words.begin(), words.end());
  };
  command
      .add_option_function<Words>(
          "--threshold", keep,
          "Fail unless this holds, as in 'command_latency_ms.p99<100'; may repeat")
      ->type_name("CONDITION")
      ->allow_extra_args(false);
  command.add_option("--json", call.outputs.json, "Write the report as JSON")->type_name("FILE");
  command.add_option("--html", call.outputs.html, "Write the report as a page with charts")
      ->type_name("FILE");
}

void declare(CLI::App& program, Call& call) {
  CLI::App& search =
      *program.add_subcommand("search", "Find the most matches that meet the thresholds");
  CLI::App& merge = *program.add_subcommand("merge", "Join the reports of runs made side by side");
  CLI::App& compare = *program.add_subcommand("compare", "Show what changed between two reports");
  program.require_subcommand(0, 1);
  for (CLI::App* command : {&program, &search}) {
    declare_servers(*command, call);
    declare_load(*command, call);
    declare_report(*command, call);
  }
  search.add_option("--max-matches", call.search.max_matches, "Try no more than this (10000)")
      ->check(within(1, kMaxMatches));
  search
      .add_option("--precision", call.search.precision_percent, "Stop within this percentage (5)")
      ->check(within(0, 100));
  search
      .add_option_function<double>(
          "--cores", [&call](const double& cores) { call.search.cores = cores; },
          "The servers' cores, if they are not as many as their threads")
      ->check(within(0.01, 100'000));
  merge.add_option("reports", call.reports, "JSON reports")->required()->expected(1, 1000);
  declare_report(merge, call);
  compare.add_option("reports", call.reports, "Two JSON reports: before and after")
      ->required()
      ->expected(2);
}

// What no one flag shows.
Result<> check_whole(const Options& options) {
  for (const std::string& text : options.scenario.thresholds) {
    const bool needs_ops = parse_threshold(text).value().key.starts_with(kServerPrefix);
    if (needs_ops && !options.servers.empty() && options.ops.empty()) {
      return fail("threshold " + quote(text), "it needs the server's own figures",
                  "give its ops address with --ops-url");
    }
  }
  return check_size(options.scenario);
}

int make_load(Call& call, bool searches) {
  Options& options = call.options;
  const Result<Scenario> scenario =
      call.scenario.empty() ? Scenario{} : find_scenario(call.scenario);
  if (!scenario) return complain(scenario.error());
  options.scenario = *scenario;
  for (const auto& change : call.changes) change(options.scenario);
  for (const std::string& text : call.thresholds) options.scenario.thresholds.push_back(text);
  if (const Result<> sound = check_whole(options); !sound)
    return complain(sound.error(), kWrongCall);

  if (!call.ca_file.empty()) {
    const Result<client::Trust> trust = client::read_trust(call.ca_file);
    if (!trust) return complain(trust.error());
    options.trust = *trust;
  }
  Exporter exporter;
  if (!call.metrics_address.empty()) {
    const Result<std::string> url = exporter.listen(call.metrics_address);
    if (!url) return complain(url.error());
    fmt::print(stderr, "metrics: {}\n", *url);
    options.on_second = [&](const Tally& second, int clients) { exporter.add(second, clients); };
  }
  if (!scenario->description.empty())
    fmt::print(stderr, "{}\n", escape_for_terminal(scenario->description));
  return searches ? search_command(options, call.search, call.outputs)
                  : run_command(options, call.outputs);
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
  Call call;
  declare(program, call);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? kSuccess : kWrongCall;
  }
  if (program.got_subcommand("merge"))
    return merge_command(call.reports, call.thresholds, call.outputs);
  if (program.got_subcommand("compare"))
    return compare_command(call.reports.at(0), call.reports.at(1));
  return make_load(call, program.got_subcommand("search"));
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
