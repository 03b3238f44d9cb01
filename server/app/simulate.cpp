// `redoubt simulate`: bots play whole matches at full speed, to show how hard a set of rules is on
// a map.
#include "server/app/simulate.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <vector>

#include "server/app/subcommands.hpp"
#include "server/content/content.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "server/games/defense/commands.hpp"
#include "server/pack/content_finder.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::app {

namespace {

// Turns names from the data folder into paths, and fills in the rules that the map names.
Result<SimulateOptions> resolve_names(const game::Registry& games, SimulateOptions options,
                                      pack::ContentFinder& finder) {
  const game::GameType& game = *games.find(options.game).value();
  const Result<std::string> map =
      finder.find_map(game, options.map.value_or(content::default_map(game.own_maps())));
  if (!map) return fail(map.error());
  options.map = *map;
  if (!options.rules) {
    const Result<std::string> own =
        content::load_map(*map, game.own_maps()).and_then([&](const terrain::Map& read) {
          return finder.rules_of(read, game, games);
        });
    if (!own) return fail(own.error());
    const bool is_default = game.name() == game::kDefaultGame;
    const std::string usual(is_default ? defense::kDefaultRules : game.bundled_rules().front());
    options.rules = own->empty() ? usual : *own;
  }
  return finder.find_rules(game, *options.rules).map([&](std::string rules) {
    options.rules = std::move(rules);
    return options;
  });
}

Result<> simulate(const game::Registry& games, const SimulateOptions& given) {
  Result<pack::ContentFinder> finder =
      pack::ContentFinder::for_command(given.data_dir, given.map.value_or(""));
  if (!finder) return fail(finder.error());
  Result<> result;
  engine::Pool(platform::usable_cpus()).run([&] {
    engine::PoolFork fork;
    result = resolve_names(games, given, *finder).and_then([&](const SimulateOptions& options) {
      return (options.game == "rally" ? simulate_rally : simulate_defense)(options, fork);
    });
  });
  return result.map_error([&](const Error& error) { return finder->relabel(error); });
}

}  // namespace

Job declare_simulate(const game::Registry& games, CLI::App& command) {
  static const std::vector<std::string> kDifficulties{"normal", "easy", "hard"};
  auto options = std::make_shared<SimulateOptions>();
  command.option_defaults()->always_capture_default();
  command.add_option("--game", options->game, "The game to play")
      ->check(CLI::IsMember({"defense", "rally"}));
  command.add_option("--map", options->map, "A map's name or file (the game's default)");
  command.add_option("--rules", options->rules,
                     "The name or file of the rules (the map's, or else the game's default)");
  declare_data_dir(command, options->data_dir);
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
  return [&games, options] { return simulate(games, *options); };
}

}  // namespace redoubt::app
