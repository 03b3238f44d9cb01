#include "server/games/defense/bots/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace redoubt::defense {
namespace {

constexpr std::size_t kMaxTrialLines = 1000;

void add_last_tick(const Game& game, Trial& trial) {
  const Rules& rules = *game.setup().rules;
  const Progress& progress = game.state().progress;
  trial.waves.resize(std::max<std::size_t>(progress.wave, 1));
  WaveFigures& wave = trial.waves.back();
  wave.base_damage += std::max(0.0F, trial.progress.base_health - progress.base_health);
  trial.progress = progress;
  trial.most_alive = std::max(trial.most_alive, game.entity_counts().enemies);

  game.casualties().for_each([&](const Casualty& casualty) {
    wave.arrivals += casualty.fate == Fate::arrived ? 1 : 0;
    if (casualty.fate != Fate::killed) return;
    TowerFigures& tower = trial.towers[rules.built_as(casualty.tower_kind)];
    ++wave.kills;
    ++tower.kills;
    tower.health_killed +=
        casualty.health_scale * game.rules_in_force().enemies[casualty.kind].health;
  });
  for (const auto& [change, structure] : game.structure_changes()) {
    using enum StructureChange::Kind;
    if (change != built && change != upgraded) continue;
    TowerFigures& tower = trial.towers[rules.built_as(structure.kind)];
    tower.built += change == built ? 1 : 0;
    tower.spent += rules.structures[structure.kind].cost;
  }
}

}  // namespace

Trial play_trial(const Setup& setup, const TrialOptions& options) {
  Game game(setup);
  Team team(setup, options.style, options.players);
  Trial trial{setup.seed, game.state().progress};
  trial.towers.resize(std::ranges::count(setup.rules->structures, 0, &StructureKind::level));
  while (!trial.progress.over() && !options.stop.stop_requested() &&
         trial.progress.elapsed < options.max_seconds * kTicksPerSecond) {
    game.tick(team.next_commands(game), engine::kSerial);
    add_last_tick(game, trial);
    for (const std::string& line : game.take_printed()) {
      if (trial.printed.size() == kMaxTrialLines) break;
      trial.printed.push_back(fmt::format(
          "{:.1f} s: {}", static_cast<float>(trial.progress.elapsed) * kTickSeconds, line));
    }
  }
  trial.script_error = game.state().mode.display.failure.message;
  return trial;
}

}  // namespace redoubt::defense
