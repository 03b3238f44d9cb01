// The `redoubt` program: parses the command line, runs one subcommand and sets the exit status.
#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <map>
#include <string>
#include <vector>

#include "server/app/subcommands.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::app {
namespace {

constexpr int kSuccess = 0;
constexpr int kBadInput = 1;
constexpr int kWrongCall = 2;

struct Subcommand {
  const char* name;
  Job (*declare)(CLI::App& command);
  const char* summary;
};

std::vector<Subcommand> subcommands() {
  return {
      {"serve", declare_serve, "Host matches for browsers and other clients"},
      {"config", declare_config, "Check a configuration file"},
      {"ticket", declare_ticket, "Sign a join ticket"},
      {"admin", declare_admin, "Look into a running server, and deal with its players"},
      {"bench", declare_bench, "Run the game's tick flat out, and report where the time goes"},
      {"simulate", declare_simulate, "Have bots play whole matches flat out"},
      {"map", declare_map, "Check a map, or walk routes across it"},
      {"replay", declare_replay, "Describe a replay, or run it again and compare state hashes"},
      {"rules", declare_rules, "Check a rules file"},
      {"texture", declare_texture, "Compress an image to a DXT1 texture"},
  };
}

// Standard output is kept for results.
void log_to_standard_error() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("redoubt"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
}

int run(int argc, char** argv) {
  CLI::App program("An authoritative tower-defense server for very large hordes", "redoubt");
  program.set_version_flag("--version", "redoubt " REDOUBT_VERSION);
  program.require_subcommand(0, 1);
  std::map<std::string, Job> jobs;
  for (const Subcommand& row : subcommands()) {
    jobs[row.name] = row.declare(*program.add_subcommand(row.name, row.summary));
  }

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? kSuccess : kWrongCall;
  }
  if (program.get_subcommands().empty()) {
    fmt::print(stderr, "{}", program.help());
    return kWrongCall;
  }

  log_to_standard_error();
  Result<> result = jobs.at(program.get_subcommands().front()->get_name())();
  if (result && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0))
    result = fail("standard output", "the results could not be written");
  if (!result)
    fmt::print(stderr, "error: {}\n", escape_lines_for_terminal(result.error().message()));
  return result ? kSuccess : kBadInput;
}

}  // namespace
}  // namespace redoubt::app

int main(int argc, char** argv) {
  redoubt::platform::prepare_process();
  try {
    return redoubt::app::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return redoubt::app::kBadInput;
  }
}
