#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "server/app/simulate.hpp"
#include "server/content/content.hpp"
#include "server/games/defense/bots/team.hpp"
#include "server/games/defense/bundled_rules.hpp"

namespace redoubt::app {
namespace {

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
      options.players.value_or(1));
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

}  // namespace

Result<> check_defense_options(const SimulateOptions& options) {
  if (std::ranges::count(defense::kStyleNames, options.bots) > 0) return {};
  return fail("--bots",
              fmt::format("{} not in {{{}}}", options.bots, fmt::join(defense::kStyleNames, ",")));
}

Result<> simulate_defense(const SimulateOptions& options, Fork& fork) {
  Result<defense::Rules> rules =
      defense::load_rules(options.rules.value_or(std::string(defense::kDefaultRules)));
  if (!rules) return fail(rules.error());
  const auto level =
      content::load_map(options.map.value_or(std::string(content::kDefaultMap)))
          .and_then([&](terrain::Map map) { return defense::bake_level(std::move(map), fork); });
  if (!level) return fail(level.error());

  defense::Setup shared{*level, std::make_shared<const defense::Rules>(std::move(*rules))};
  shared.difficulty = options.difficulty;
  std::vector<Outcome> outcomes(options.seeds);
  fork.each(outcomes.size(), [&](std::size_t i) {
    defense::Setup setup = shared;
    setup.seed = i + 1;
    outcomes[i] = play(setup, options);
  });
  print(outcomes, options.json);
  return {};
}

}  // namespace redoubt::app
