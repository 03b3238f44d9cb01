// The `redoubt-loadtest` program: parses the command line, runs the test, and judges its report.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <fstream>

#include "loadtest/local_server.hpp"
#include "loadtest/run.hpp"
#include "loadtest/threshold.hpp"
#include "shared/core/file.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

constexpr int kSuccess = 0;
constexpr int kFailure = 1;
constexpr int kWrongCall = 2;
constexpr int kGeneratorLagged = 3;
constexpr int kMaxClients = 100'000;

struct Call {
  Options options;
  std::vector<Threshold> thresholds;
  std::string json_path;
};

// What a reader of ours refuses is a wrong call.
template <class Value>
Value or_wrong_call(const char* flag, Result<Value> value) {
  if (!value) throw CLI::ValidationError(flag, value.error().message());
  return *value;
}

void declare(CLI::App& program, Call& call) {
  using Words = std::vector<std::string>;
  Options& options = call.options;
  program.option_defaults()->always_capture_default();
  program
      .add_option_function<Words>(
          "--url",
          [&](const Words& words) {
            for (const std::string& word : words)
              options.servers.push_back(or_wrong_call("--url", parse_url(word)));
          },
          "A server to load; may repeat. Without it, a local one is started")
      ->type_name("http://HOST:PORT");
  program
      .add_option_function<std::string>(
          "--token",
          [&](const std::string& token) { options.headers = {{"X-Load-Test-Token", token}}; },
          "The servers' load-test token, which frees another machine from limits by address")
      ->envname("REDOUBT_LOAD_TEST_TOKEN");
  program.add_option("--matches", options.matches, "Matches at once")->check(CLI::Range(1, 10'000));
  program.add_option("--players", options.players, "Players in each match")
      ->check(CLI::Range(0, 8));
  program.add_option("--spectators", options.spectators, "Spectators of each match")
      ->check(CLI::Range(0, 1000));
  program
      .add_option_function<int>(
          "--enemies", [&](int enemies) { options.enemies = enemies; },
          "Hold this many enemies alive in each match, in place of the waves")
      ->check(CLI::Range(0, 2'000'000));
  program.add_option("--map", options.map, "A map that the server has, or for a local one a file")
      ->type_name("NAME|FILE");
  program
      .add_option("--rules", options.rules, "Rules that the server has, or for a local one a file")
      ->type_name("NAME|FILE");
  program.add_option("--view", options.view_m, "The side of each client's view, in metres")
      ->check(CLI::Range(1.0, 100000.0).description(""))
      ->type_name("METRES");
  program
      .add_option_function<std::string>(
          "--duration",
          [&](const std::string& word) {
            options.duration = or_wrong_call("--duration", parse_duration(word));
          },
          "How long to play")
      ->type_name("TIME")
      ->default_str("30s");
  program
      .add_option_function<Words>(
          "--threshold",
          [&](const Words& words) {
            for (const std::string& word : words)
              call.thresholds.push_back(or_wrong_call("--threshold", parse_threshold(word)));
          },
          "Fail unless this holds, as in 'command_latency_ms.p99<100'; may repeat")
      ->type_name("CONDITION");
  program.add_option("--json", call.json_path, "Write the report here too")->type_name("FILE");
  program.final_callback([&] {
    const int clients = options.matches * (options.players + options.spectators);
    if (clients >= 1 && clients <= kMaxClients) return;
    throw CLI::ValidationError(
        fmt::format("--matches, --players and --spectators make {} clients; ask for 1 to {}",
                    clients, kMaxClients));
  });
}

Result<Report> run_against_servers(Options options) {
  platform::raise_open_file_limit();
  if (!options.servers.empty()) return run(options);

  const Result<LocalServer> server = start_local_server(options);
  if (!server) return fail(server.error());
  options.servers = {server->url};
  options.map.clear();  // they are its defaults now
  options.rules.clear();
  Result<Report> report = run(options);
  if (const Result<> stopped = server->stop(); report && !stopped) {
    report->add_error(stopped.error().message());
  }
  return report;
}

// A path that cannot be written is better found out before the run than after it. An earlier report
// is left as it is.
Result<> check_writable(const std::string& path) {
  if (path.empty() || std::ofstream(path, std::ios::app)) return {};
  return fail(path, "cannot write the file: " + std::generic_category().message(errno));
}

int complain(const Error& error) {
  fmt::print(stderr, "error: {}\n", error.message());
  return kFailure;
}

int judge(const Report& report, const std::vector<Threshold>& thresholds) {
  int status = report.clients_erred() ? kFailure : kSuccess;
  for (const auto& [problem, times] : report.problems)
    fmt::print(stderr, "error: {} (x{})\n", problem, times);
  if (report.desyncs > 0)
    fmt::print(stderr, "error: {} frames failed their check\n", report.desyncs);
  for (const Threshold& threshold : thresholds) {
    if (const Result<> held = check(threshold, report); !held) status = complain(held.error());
  }
  if (report.generator_kept_up()) return status;
  complain({"", "the load tester could not keep up, so these figures are not the server's",
            "use fewer clients, or run it on a machine of its own"});
  return kGeneratorLagged;
}

int run_program(int argc, char** argv) {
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

  const Result<Report> report =
      check_writable(call.json_path).and_then([&] { return run_against_servers(call.options); });
  if (!report) return complain(report.error());
  fmt::print("{}", to_table(*report));
  std::fflush(stdout);
  const Result<> written =
      call.json_path.empty() ? Result<>() : write_file(call.json_path, to_json(*report));
  const int status = judge(*report, call.thresholds);
  return written ? status : complain(written.error());
}

}  // namespace
}  // namespace redoubt::loadtest

int main(int argc, char** argv) {
  try {
    return redoubt::loadtest::run_program(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return redoubt::loadtest::kFailure;
  }
}
