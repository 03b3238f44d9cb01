// `redoubt simulate`: bots play whole matches at full speed, to show how hard a set of rules is on
// a map.
#include "server/app/simulate.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <vector>

#include "server/app/subcommands.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/commands.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::app {

Job declare_simulate(CLI::App& command) {
  static const std::vector<std::string> kDifficulties{"normal", "easy", "hard"};
  auto options = std::make_shared<SimulateOptions>();
  command.option_defaults()->always_capture_default();
  command.add_option("--game", options->game, "The game to play")
      ->check(CLI::IsMember({"defense", "rally"}));
  command.add_option("--map", options->map, "A bundled map or a map file (the game's default)");
  command.add_option("--rules", options->rules,
                     "Bundled rules or a rules file (the game's default)");
  command.add_option(
      "--bots", options->bots,
      "How they play: idle, spam or mixed; in rally, mixed or a list of weak, average and strong");
  command
      .add_option_function<std::string>(
          "--difficulty",
          [options](const std::string& name) {
            options->difficulty = static_cast<game::Difficulty>(
                std::ranges::find(kDifficulties, name) - kDifficulties.begin());
          },
          "Scales enemies' health")
      ->default_str(kDifficulties.front())
      ->check(CLI::IsMember(kDifficulties));
  command.add_option("--players", options->players, "Bots in each match of tower defense (1)")
      ->check(CLI::Range(1, int{defense::kMaxPlayers}));
  command.add_option("--seeds", options->seeds, "Matches to play, with seeds from 1")
      ->check(CLI::Range(1, 10'000));
  command
      .add_option("--max-seconds", options->max_seconds,
                  "Game time after which a match is left unfinished")
      ->check(CLI::Range(1, 86'400));
  command.add_flag("--json", options->json, "Print JSON");
  command.callback([options] {
    const Result<> valid =
        (options->game == "rally" ? check_rally_options : check_defense_options)(*options);
    if (!valid) throw CLI::ValidationError(valid.error().message());
  });
  return [options] {
    Result<> result;
    engine::Pool(platform::usable_cpus()).run([&] {
      engine::PoolFork fork;
      result = (options->game == "rally" ? simulate_rally : simulate_defense)(*options, fork);
    });
    return result;
  };
}

}  // namespace redoubt::app
