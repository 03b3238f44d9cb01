#include "server/games/defense/mode.hpp"

#include <algorithm>
#include <cmath>

#include "server/script/limits.hpp"

namespace redoubt::defense {

bool fits(const Mode& mode, const Rules& rules) {
  const auto& [towers, single_towers, enemies, waves] = mode.modifiers;
  const Display& display = mode.display;
  if (!rules.script) {
    return towers.empty() && single_towers.empty() && enemies.empty() && waves.empty() &&
           mode.reinforcements.empty() && display == Display{};
  }
  const auto is_enemy = [&](const auto& group) { return group.kind < rules.enemies.size(); };
  const auto wave_fits = [&](const WaveChange& change) {
    return change.wave < rules.waves.size() && std::ranges::all_of(change.groups, is_enemy);
  };
  const auto reinforcement_fits = [&](const Reinforcement& each) {
    return is_enemy(each) && each.spread > 0 && each.age <= each.spread;
  };
  const auto choice_fits = [](const Choice& choice) {
    return choice.player < kMaxPlayers && !choice.options.empty() &&
           choice.picked == Choice::kUndecided;
  };
  return towers.size() <= kMaxKinds && enemies.size() <= rules.enemies.size() &&
         std::ranges::all_of(waves, wave_fits) &&
         std::ranges::all_of(mode.reinforcements, reinforcement_fits) &&
         std::ranges::all_of(display.choices, choice_fits) &&
         mode.script.timers.size() <= script::kMaxTimers &&
         mode.reinforcements.size() <= kMaxReinforcements &&
         display.objectives.size() <= kMaxObjectives && display.areas.size() <= kMaxAreas;
}

Rules modified(Rules rules, const Modifiers& modifiers) {
  for (std::size_t i = 0; i < modifiers.enemies.size(); ++i) {
    const EnemyChange& change = modifiers.enemies[i];
    EnemyKind& kind = rules.enemies[i];
    kind.health *= change.health;
    kind.speed_mps = std::clamp(kind.speed_mps * change.speed, kMinSpeedMps, kMaxSpeedMps);
    kind.damage *= change.damage;
    kind.bounty = static_cast<std::int32_t>(
        std::fmin(std::round(static_cast<float>(kind.bounty) * change.bounty), kMaxBounty));
    kind.armour = std::max(0.0F, kind.armour + change.added_armour);
  }
  for (const WaveChange& change : modifiers.waves) {
    Wave& wave = rules.waves[change.wave];
    wave.groups = change.groups;
    wave.health_scale = change.health_scale;
    wave.spawn = change.spawn;
    wave.message = change.message;
  }
  return rules;
}

}  // namespace redoubt::defense
