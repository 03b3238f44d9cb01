#include "server/games/defense/oversights.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "shared/core/text.hpp"

namespace redoubt::defense {
namespace {

bool does_harm(const StructureKind& kind) { return kind.weapon != Weapon::none && kind.damage > 0; }

bool can_harm(const StructureKind& kind, const EnemyKind& enemy) {
  const auto needed = enemy.gait == Gait::flyer ? Targets::air : Targets::ground;
  return does_harm(kind) && (kind.targets == needed || kind.targets == Targets::both);
}

}  // namespace

std::vector<std::string> find_oversights(const Rules& rules) {
  std::vector<std::string> found = rules.warnings;
  const std::int32_t first_credits = rules.waves.empty() ? 0 : rules.waves[0].credits;
  if (std::ranges::none_of(rules.structures, [&](const StructureKind& kind) {
        return does_harm(kind) && kind.worth() <= rules.starting_credits + first_credits;
      })) {
    found.emplace_back(
        "a player cannot afford any tower that does damage when the first wave comes");
  }
  std::vector<bool> sent(rules.enemies.size());
  for (std::size_t i = 0; i < rules.waves.size(); ++i) {
    const Wave& wave = rules.waves[i];
    for (const WaveGroup& group : wave.groups) sent[group.kind] = true;
    if (rules.goal == Goal::survive && wave.start_s + wave.spread_s > rules.duration_s) {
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

}  // namespace redoubt::defense
