// `redoubt rules check`: validates a rules file, sums it up, and points out likely oversights.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "server/app/subcommands.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "shared/core/text.hpp"

namespace redoubt::app {
namespace {

using defense::EnemyKind;
using defense::Rules;
using defense::StructureKind;

bool does_harm(const StructureKind& kind) {
  return kind.weapon != defense::Weapon::none && kind.damage > 0;
}

bool can_harm(const StructureKind& kind, const EnemyKind& enemy) {
  const auto needed =
      enemy.gait == defense::Gait::flyer ? defense::Targets::air : defense::Targets::ground;
  return does_harm(kind) && (kind.targets == needed || kind.targets == defense::Targets::both);
}

std::string describe_goal(const Rules& rules) {
  if (rules.goal == defense::Goal::survive)
    return fmt::format("survive for {} s", rules.duration_s);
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

std::vector<std::string> find_oversights(const Rules& rules) {
  std::vector<std::string> found;
  if (std::ranges::none_of(rules.structures, [&](const StructureKind& kind) {
        return does_harm(kind) && kind.worth() <= rules.starting_credits + rules.waves[0].credits;
      })) {
    found.emplace_back(
        "a player cannot afford any tower that does damage when the first wave comes");
  }
  std::vector<bool> sent(rules.enemies.size());
  for (std::size_t i = 0; i < rules.waves.size(); ++i) {
    const defense::Wave& wave = rules.waves[i];
    for (const defense::WaveGroup& group : wave.groups) sent[group.kind] = true;
    if (rules.goal == defense::Goal::survive && wave.start_s + wave.spread_s > rules.duration_s) {
      found.push_back(fmt::format("the match ends before all of wave {} has entered", i + 1));
    }
  }
  for (std::size_t i = 0; i < rules.enemies.size(); ++i) {
    const auto harms = [&](const StructureKind& kind) { return can_harm(kind, rules.enemies[i]); };
    if (sent[i] && std::ranges::none_of(rules.structures, harms)) {
      found.push_back("no tower can harm the enemy " + quote(rules.enemies[i].name));
    }
  }
  return found;
}

}  // namespace

Job declare_rules(const game::Registry& games, CLI::App& command) {
  struct Options {
    std::string game;
    std::string rules;
  };
  auto options = std::make_shared<Options>();
  command.require_subcommand(1);
  CLI::App* check = command.add_subcommand("check", "Validate a rules file and describe it");
  check->add_option("rules", options->rules, "A bundled name, or a .toml file")->required();
  declare_game(games, *check, options->game);
  return [&games, options] {
    const std::string& name = options->rules;
    if (options->game != game::kDefaultGame) {
      return games.find(options->game).value()->load_rules(name).map([](const game::Rules& rules) {
        fmt::print("{}: {}\n", escape_for_terminal(rules.texts.front().name),
                   rules.description.empty() ? "valid" : escape_for_terminal(rules.description));
      });
    }
    return defense::load_rules(name).map([&](const Rules& rules) {
      print_summary(rules);
      for (const std::string& oversight : find_oversights(rules)) {
        fmt::print(stderr, "warning: {}: {}\n", name, oversight);
      }
    });
  };
}

}  // namespace redoubt::app
