#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "server/app/simulate.hpp"
#include "server/content/content.hpp"
#include "server/games/rally/rally.hpp"
#include "server/games/rally/starting_grid.hpp"
#include "server/games/rally/trial.hpp"

namespace redoubt::app {
namespace {

using rally::Strength;

Result<std::vector<Strength>> strengths_in(std::string_view list) {
  if (list == "mixed") return std::vector{Strength::weak, Strength::average, Strength::strong};
  std::vector<Strength> strengths;
  for (const auto word : std::views::split(list, ',')) {
    const Result<Strength> strength = rally::parse_strength(std::string(word.begin(), word.end()));
    if (!strength) return fail("--bots", strength.error().cause, strength.error().remedy);
    strengths.push_back(*strength);
  }
  return strengths;
}

void print_trials_as_json(const std::vector<rally::Trial>& trials) {
  nlohmann::ordered_json matches;
  for (const rally::Trial& trial : trials) {
    nlohmann::ordered_json flags;
    for (const auto& [strength, mean] : trial.flags_per_car)
      flags[std::string(name_of(strength))] = mean;
    matches.push_back({{"seed", trial.seed},
                       {"seconds", trial.seconds},
                       {"finished", trial.finished},
                       {"winner", trial.winner},
                       {"flags_per_car", flags},
                       {"captures", trial.captures},
                       {"rescues", trial.rescues},
                       {"longest_stuck_s", trial.longest_stuck_s},
                       {"falls", trial.falls}});
  }
  fmt::print("{{\"matches\":{}}}\n", matches.dump());
}

void print_trials(const std::vector<rally::Trial>& trials) {
  std::map<std::string, int> wins;
  for (const rally::Trial& trial : trials) {
    std::vector<std::string> flags;
    flags.reserve(trial.flags_per_car.size());
    for (const auto& [strength, mean] : trial.flags_per_car) {
      flags.push_back(fmt::format("{} {:.1f}", name_of(strength), mean));
    }
    if (flags.empty()) flags.emplace_back("none");
    fmt::print(
        "seed {}: {} after {:.0f} s; flags a car: {}; {} rescues, {} falls, stuck for at most "
        "{:.1f} s\n",
        trial.seed, trial.finished ? "won by " + trial.winner : "unfinished", trial.seconds,
        fmt::join(flags, ", "), trial.rescues, trial.falls, trial.longest_stuck_s);
    ++wins[trial.winner];
  }
  for (const auto& [winner, count] : wins)
    fmt::print("{} of {} won by {}\n", count, trials.size(), winner);
}

}  // namespace

Result<> check_rally_options(const SimulateOptions& options) {
  if (options.players) return fail("--players", "in rally, the rules say how many cars there are");
  if (options.difficulty != game::Difficulty::normal)
    return fail("--difficulty", "in rally, --bots sets the strengths");
  return strengths_in(options.bots).map([](const auto& /*strengths*/) {});
}

Result<> simulate_rally(const SimulateOptions& options, Fork& fork) {
  Result<rally::Rules> rules =
      rally::load_rules(options.rules.value_or(rally::bundled_rules().front()));
  if (!rules) return fail(rules.error());
  if (rules->ai.empty() || options.bots != "mixed") rules->ai = strengths_in(options.bots).value();
  const EmbeddedFiles maps = rally::game_type().own_maps();
  const auto course =
      content::load_map(options.map.value_or(content::default_map(maps)), maps)
          .and_then([&](const terrain::Map& map) { return rally::Course::bake(map, fork); });
  if (!course) return fail(course.error());
  if (Result<> fits = rally::check_room({**course, *rules}); !fits) return fits;

  std::vector<rally::Trial> trials(options.seeds);
  fork.each(trials.size(), [&](std::size_t i) {
    trials[i] = rally::play_out({**course, *rules, i + 1}, options.max_seconds * kTicksPerSecond);
  });
  (options.json ? print_trials_as_json : print_trials)(trials);
  return {};
}

}  // namespace redoubt::app
