#include "server/app/program.hpp"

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
  std::function<Job(CLI::App& command)> declare;
  const char* summary;
};

std::vector<Subcommand> subcommands(const game::Registry& games) {
  const auto with_games = [&](auto declare) { return std::bind_front(declare, std::cref(games)); };
  return {
      {"serve", with_games(declare_serve), "Host matches for browsers and other clients"},
      {"config", with_games(declare_config), "Check a configuration file"},
      {"ticket", declare_ticket, "Sign a join ticket"},
      {"admin", declare_admin, "Look into a running server, and deal with its players"},
      {"bench", declare_bench, "Run the game's tick flat out, and report where the time goes"},
      {"simulate", with_games(declare_simulate), "Have bots play whole matches flat out"},
      {"map", with_games(declare_map), "Check a map, or walk routes across it"},
      {"replay", with_games(declare_replay),
       "Describe a replay, or run it again and compare state hashes"},
      {"rules", with_games(declare_rules), "Check a rules file"},
      {"mode", with_games(declare_mode),
       "Pack rules, a script and maps into one file, or unpack it"},
      {"texture", declare_texture, "Compress an image to a DXT1 texture"},
  };
}

// Standard output is kept for results.
void log_to_standard_error() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("redoubt"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
}

int run_subcommand(int argc, char** argv, const game::Registry& games) {
  CLI::App program(
      "An authoritative game server, for tower defense against very large hordes and for rally",
      "redoubt");
  program.set_version_flag("--version", "redoubt " REDOUBT_VERSION);
  program.require_subcommand(0, 1);
  std::map<std::string, Job> jobs;
  for (const Subcommand& row : subcommands(games)) {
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

void declare_game(const game::Registry& games, CLI::App& command, std::string& name) {
  std::vector<std::string> names;
  for (const game::GameType* game : games.all()) names.emplace_back(game->name());
  name = game::kDefaultGame;
  command.add_option("--game", name, "The game that it is for")
      ->capture_default_str()
      ->check(CLI::IsMember(names));
}

void declare_data_dir(CLI::App& command, std::string& folder) {
  command
      .add_option("--data-dir", folder, "Also look names up in this data folder, as a server does")
      ->type_name("DIR");
}

int run(int argc, char** argv, std::vector<const game::GameType*> games) {
  platform::prepare_process();
  try {
    return run_subcommand(argc, argv, game::Registry(std::move(games)));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return kBadInput;
  }
}

}  // namespace redoubt::app
