// `redoubt simulate`: bots play whole matches at full speed, to show how hard a set of rules is on
// a map.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "server/app/subcommands.hpp"
#include "server/content/content.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/bots/team.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::app {
namespace {

struct SimulateOptions {
  std::string game{game::kDefaultGame};
  std::string map{content::kDefaultMap};
  std::string rules{defense::kDefaultRules};
  std::string bots = "mixed";
  std::string difficulty = "normal";
  int players = 1;
  std::uint32_t seeds = 10;
  std::uint32_t max_seconds = 3600;
  bool json = false;
};

const std::vector<std::string> kDifficulties{"normal", "easy", "hard"};

struct Outcome {
  std::uint64_t seed = 0;
  defense::Progress progress;
  std::size_t most_alive = 0;

  [[nodiscard]] bool won() const { return progress.phase == defense::Phase::won; }
  [[nodiscard]] float seconds() const {
    return static_cast<float>(progress.elapsed) / kTicksPerSecond;
  }
};

Outcome play(const defense::Setup& setup, const SimulateOptions& options) {
  defense::Game game(setup);
  defense::Team team(
      setup,
      static_cast<defense::Style>(std::ranges::find(defense::kStyleNames, options.bots) -
                                  defense::kStyleNames.begin()),
      options.players);
  const defense::Progress& progress = game.state().progress;
  std::size_t most_alive = 0;
  while (!progress.over() && progress.elapsed < options.max_seconds * kTicksPerSecond) {
    game.tick(team.next_commands(game), engine::kSerial);
    most_alive = std::max(most_alive, game.entity_counts().enemies);
  }
  return {setup.seed, progress, most_alive};
}

void print(const std::vector<Outcome>& outcomes, bool json) {
  std::vector<std::string> lines;
  for (const Outcome& each : outcomes) {
    const defense::Progress& end = each.progress;
    const std::string_view defeat = end.over() ? "lost" : "unfinished";
    lines.push_back(
        json
            ? fmt::format(
                  R"({{"seed":{},"won":{},"seconds":{:.1f},"finished":{},"wave":{},"base_health":{},"most_alive":{}}})",
                  each.seed, each.won(), each.seconds(), end.over(), end.wave, end.base_health,
                  each.most_alive)
            : fmt::format("seed {}: {} after {:.0f} s in wave {}; base {:.0f}; at most {} alive",
                          each.seed, each.won() ? "won" : defeat, each.seconds(), end.wave,
                          end.base_health, each.most_alive));
  }
  if (json) {
    fmt::print("{{\"matches\":[{}]}}\n", fmt::join(lines, ","));
  } else {
    fmt::print("{}\n{} of {} won\n", fmt::join(lines, "\n"),
               std::ranges::count_if(outcomes, &Outcome::won), outcomes.size());
  }
}

Result<> simulate(const SimulateOptions& options) {
  Result<defense::Rules> rules = defense::load_rules(options.rules);
  if (!rules) return fail(rules.error());
  engine::PoolFork fork;
  const auto level = content::load_map(options.map).and_then([&](terrain::Map map) {
    return defense::bake_level(std::move(map), fork);
  });
  if (!level) return fail(level.error());

  defense::Setup shared{*level, std::make_shared<const defense::Rules>(std::move(*rules))};
  shared.difficulty = static_cast<game::Difficulty>(
      std::ranges::find(kDifficulties, options.difficulty) - kDifficulties.begin());
  std::vector<Outcome> outcomes(options.seeds);
  fork.each(outcomes.size(), [&](std::size_t i) {
    defense::Setup setup = shared;
    setup.seed = i + 1;
    outcomes[i] = play(setup, options);
  });
  print(outcomes, options.json);
  return {};
}

}  // namespace

Job declare_simulate(CLI::App& command) {
  auto options = std::make_shared<SimulateOptions>();
  command.option_defaults()->always_capture_default();
  command.add_option("--game", options->game, "The game to play")
      ->check(CLI::IsMember({"defense"}));
  command.add_option("--map", options->map, "A bundled map or a map file");
  command.add_option("--rules", options->rules, "Bundled rules or a rules file");
  command.add_option("--bots", options->bots, "How they play")
      ->check(CLI::IsMember(
          std::vector<std::string>(defense::kStyleNames.begin(), defense::kStyleNames.end())));
  command.add_option("--difficulty", options->difficulty, "Scales enemies' health")
      ->check(CLI::IsMember(kDifficulties));
  command.add_option("--players", options->players, "Bots in each match")
      ->check(CLI::Range(1, int{game::kMaxPlayers}));
  command.add_option("--seeds", options->seeds, "Matches to play, with seeds from 1")
      ->check(CLI::Range(1, 10'000));
  command
      .add_option("--max-seconds", options->max_seconds,
                  "Game time after which a match is left unfinished")
      ->check(CLI::Range(1, 86'400));
  command.add_flag("--json", options->json, "Print JSON");
  return [options] {
    Result<> result;
    engine::Pool(platform::usable_cpus()).run([&] { result = simulate(*options); });
    return result;
  };
}

}  // namespace redoubt::app
