#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "server/app/script_error.hpp"
#include "server/app/simulate.hpp"
#include "server/content/content.hpp"
#include "server/games/defense/bots/trial.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "shared/core/text.hpp"

namespace redoubt::app {
namespace {

// Means over the matches that reached the wave.
struct WaveRow {
  std::size_t reached = 0;
  std::size_t lost = 0;  // in this wave
  double kills = 0;
  double arrivals = 0;
  double base_damage = 0;
};

// Means over all matches.
struct TowerRow {
  std::string name;
  double built = 0;
  double spent = 0;
  double kills = 0;
  double health_killed = 0;
};

std::vector<WaveRow> by_wave(const std::vector<defense::Trial>& trials) {
  std::vector<WaveRow> rows;
  for (const defense::Trial& trial : trials) {
    rows.resize(std::max(rows.size(), trial.waves.size()));
    for (std::size_t i = 0; i < trial.waves.size(); ++i) {
      ++rows[i].reached;
      rows[i].kills += static_cast<double>(trial.waves[i].kills);
      rows[i].arrivals += static_cast<double>(trial.waves[i].arrivals);
      rows[i].base_damage += trial.waves[i].base_damage;
    }
    if (trial.progress.phase == defense::Phase::lost) ++rows[trial.waves.size() - 1].lost;
  }
  for (WaveRow& row : rows) {
    for (double* sum : {&row.kills, &row.arrivals, &row.base_damage})
      *sum /= static_cast<double>(row.reached);
  }
  return rows;
}

std::vector<TowerRow> by_tower(const std::vector<defense::Trial>& trials,
                               const defense::Rules& rules) {
  std::vector<TowerRow> rows;
  for (std::size_t kind = 0; kind < trials.front().towers.size(); ++kind) {
    TowerRow row{rules.structures[kind].name};
    for (const defense::Trial& trial : trials) {
      row.built += static_cast<double>(trial.towers[kind].built);
      row.spent += static_cast<double>(trial.towers[kind].spent);
      row.kills += static_cast<double>(trial.towers[kind].kills);
      row.health_killed += trial.towers[kind].health_killed;
    }
    for (double* sum : {&row.built, &row.spent, &row.kills, &row.health_killed})
      *sum /= static_cast<double>(trials.size());
    rows.push_back(row);
  }
  return rows;
}

float seconds_of(const defense::Trial& trial) {
  return static_cast<float>(trial.progress.elapsed) / kTicksPerSecond;
}

void print_defense_json(const std::vector<defense::Trial>& trials, const defense::Rules& rules) {
  std::vector<std::string> matches;
  matches.reserve(trials.size());
  for (const defense::Trial& each : trials) {
    const defense::Progress& end = each.progress;
    matches.push_back(fmt::format(
        R"({{"seed":{},"won":{},"seconds":{:.1f},"finished":{},"wave":{},"base_health":{},"most_alive":{}}})",
        each.seed, each.won(), seconds_of(each), end.over(), end.wave, end.base_health,
        each.most_alive));
  }
  nlohmann::ordered_json waves;
  for (const WaveRow& row : by_wave(trials)) {
    waves.push_back({{"wave", waves.size() + 1},
                     {"reached", row.reached},
                     {"lost", row.lost},
                     {"kills", row.kills},
                     {"arrivals", row.arrivals},
                     {"base_damage", row.base_damage}});
  }
  nlohmann::ordered_json towers;
  for (const TowerRow& row : by_tower(trials, rules)) {
    towers.push_back({{"name", row.name},
                      {"built", row.built},
                      {"spent", row.spent},
                      {"kills", row.kills},
                      {"health_killed", row.health_killed}});
  }
  fmt::print("{{\"matches\":[{}],\"waves\":{},\"towers\":{}}}\n", fmt::join(matches, ","),
             waves.dump(), escape_json_for_terminal(towers.dump()));
}

void print_defense_text(const std::vector<defense::Trial>& trials, const defense::Rules& rules) {
  for (const defense::Trial& each : trials) {
    const defense::Progress& end = each.progress;
    const std::string_view defeat = end.over() ? "lost" : "unfinished";
    fmt::print("seed {}: {} after {:.0f} s in wave {}; base {:.0f}; at most {} alive\n", each.seed,
               each.won() ? "won" : defeat, seconds_of(each), end.wave, end.base_health,
               each.most_alive);
  }
  fmt::print("\nwave  reached   lost     kills  arrivals  base damage\n");
  for (std::size_t number = 0; const WaveRow& row : by_wave(trials)) {
    fmt::print("{:4} {:8} {:6} {:9.0f} {:9.1f} {:12.1f}\n", ++number, row.reached, row.lost,
               row.kills, row.arrivals, row.base_damage);
  }
  fmt::print("\n  built     spent     kills  health killed  per credit  tower\n");
  for (const TowerRow& row : by_tower(trials, rules)) {
    fmt::print("{:7.1f} {:9.0f} {:9.0f} {:14.0f} {:11.1f}  {}\n", row.built, row.spent, row.kills,
               row.health_killed, row.spent > 0 ? row.health_killed / row.spent : 0,
               escape_for_terminal(row.name));
  }
  fmt::print("\n{} of {} won\n", std::ranges::count_if(trials, &defense::Trial::won),
             trials.size());
}

}  // namespace

Result<> check_defense_options(const SimulateOptions& options) {
  if (std::ranges::count(defense::kStyleNames, options.bots) > 0) return {};
  return fail("--bots",
              fmt::format("{} not in {{{}}}", options.bots, fmt::join(defense::kStyleNames, ",")));
}

Result<> simulate_defense(const SimulateOptions& options, Fork& fork) {
  const std::string rules_name = options.rules.value_or(std::string(defense::kDefaultRules));
  Result<defense::Rules> rules = defense::load_rules(rules_name);
  if (!rules) return fail(rules.error());
  const auto level =
      content::load_map(options.map.value_or(std::string(content::kDefaultMap)))
          .and_then([&](terrain::Map map) { return defense::bake_level(std::move(map), fork); });
  if (!level) return fail(level.error());

  defense::Setup shared{*level, std::make_shared<const defense::Rules>(std::move(*rules))};
  shared.difficulty = options.difficulty;
  const defense::TrialOptions how{
      static_cast<defense::Style>(std::ranges::find(defense::kStyleNames, options.bots) -
                                  defense::kStyleNames.begin()),
      options.players.value_or(1), options.max_seconds};
  std::vector<defense::Trial> trials(options.seeds);
  fork.each(trials.size(), [&](std::size_t i) {
    defense::Setup setup = shared;
    setup.seed = i + 1;
    trials[i] = defense::play_trial(setup, how);
  });

  for (const defense::Trial& trial : trials) {
    for (const std::string& line : trial.printed)
      fmt::print(stderr, "seed {}, {}\n", trial.seed, line);
    if (trial.script_error.empty()) continue;
    return fail_for_script(
        rules_name, fmt::format("{} (with seed {}, after {:.0f} s)", trial.script_error, trial.seed,
                                seconds_of(trial)));
  }
  (options.json ? print_defense_json : print_defense_text)(trials, *shared.rules);
  return {};
}

}  // namespace redoubt::app
