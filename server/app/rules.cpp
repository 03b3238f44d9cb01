// `redoubt rules check`: validates a rules file, sums it up, points out likely oversights, and
// tries its script. `redoubt rules types` prints the annotations for scripts.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "server/app/script_error.hpp"
#include "server/app/subcommands.hpp"
#include "server/content/content.hpp"
#include "server/games/defense/bots/trial.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "server/games/defense/oversights.hpp"
#include "shared/core/text.hpp"

namespace redoubt::app {
namespace {

using defense::EnemyKind;
using defense::Rules;
using defense::StructureKind;

std::string describe_goal(const Rules& rules) {
  if (rules.goal == defense::Goal::survive)
    return fmt::format("survive for {} s", rules.duration_s);
  if (rules.goal == defense::Goal::script) return "do what the script asks";
  return rules.goal == defense::Goal::clear ? "clear every wave" : "hold out against endless waves";
}

void print_summary(const Rules& rules) {
  std::vector<std::string> structures;
  for (const StructureKind& kind : rules.structures) {
    if (kind.level == 0)
      structures.push_back(fmt::format("{} ({})", escape_for_terminal(kind.name), kind.cost));
  }
  fmt::print("{}: {}, with {} credits to start\nstructures: {}\n", escape_for_terminal(rules.name),
             describe_goal(rules), rules.starting_credits, fmt::join(structures, ", "));
  fmt::print("wave  start_s    health   bounty  enemies\n");
  for (std::size_t i = 0; i < rules.waves.size(); ++i) {
    const defense::Wave& wave = rules.waves[i];
    double health = 0;
    std::int64_t bounty = 0;
    std::vector<std::string> groups;
    for (const auto [kind, count] : wave.groups) {
      const EnemyKind& enemy = rules.enemies[kind];
      health += static_cast<double>(enemy.health) * wave.health_scale * count;
      bounty += std::int64_t{enemy.bounty} * count;
      groups.push_back(fmt::format("{} {}", count, escape_for_terminal(enemy.name)));
    }
    fmt::print("{:4} {:8g} {:9.0f} {:8}  {}\n", i + 1, wave.start_s, health, bounty,
               fmt::join(groups, ", "));
  }
}

// An error in a hook shows only when that hook runs, so bots play one match.
Result<> try_script(const Rules& rules, const std::string& name_or_path, const std::string& map) {
  SerialFork fork;
  const auto level = content::load_map(map).and_then(
      [&](terrain::Map read) { return defense::bake_level(std::move(read), fork); });
  if (!level) return fail(level.error());
  const defense::Trial trial =
      defense::play_trial({*level, std::make_shared<const Rules>(rules)}, {.max_seconds = 900});
  for (const std::string& line : trial.printed) fmt::print(stderr, "{}\n", line);
  if (!trial.script_error.empty()) return fail_for_script(name_or_path, trial.script_error);
  fmt::print("script: no error while a bot played {} s on {}, to wave {}\n",
             trial.progress.elapsed / kTicksPerSecond, escape_for_terminal((*level)->name),
             trial.progress.wave);
  return {};
}

}  // namespace

Job declare_rules(const game::Registry& games, CLI::App& command) {
  struct Options {
    std::string game;
    std::string rules;
    std::string map{content::kDefaultMap};
  };
  auto options = std::make_shared<Options>();
  command.require_subcommand(1);
  CLI::App* check = command.add_subcommand("check", "Validate a rules file and describe it");
  check->add_option("rules", options->rules, "A bundled name, or a .toml file")->required();
  check->add_option("--map", options->map, "The map on which a bot tries the rules' script")
      ->capture_default_str();
  declare_game(games, *check, options->game);
  const CLI::App* types =
      command.add_subcommand("types", "Print the types of the script interface, for editors");
  return [&games, options, types] {
    if (types->parsed()) {
      fmt::print("{}", defense::script_annotations());
      return Result<>();
    }
    const std::string& name = options->rules;
    if (options->game != game::kDefaultGame) {
      return games.find(options->game).value()->load_rules(name).map([](const game::Rules& rules) {
        fmt::print("{}: {}\n", escape_for_terminal(rules.texts.front().name),
                   rules.description.empty() ? "valid" : escape_for_terminal(rules.description));
      });
    }
    return defense::load_rules(name).and_then([&](const Rules& rules) {
      print_summary(rules);
      for (const std::string& oversight : defense::find_oversights(rules)) {
        fmt::print(stderr, "warning: {}: {}\n", name, oversight);
      }
      return rules.script ? try_script(rules, name, options->map) : Result<>();
    });
  };
}

}  // namespace redoubt::app
