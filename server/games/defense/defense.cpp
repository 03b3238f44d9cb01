#include "server/games/defense/defense.hpp"

#include <utility>

#include "server/games/defense/bots/trial.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "server/games/defense/hosted_game.hpp"
#include "server/games/defense/oversights.hpp"
#include "server/games/defense/simulation_version.hpp"
#include "server/games/defense/wire/actions.hpp"
#include "server/games/defense/wire/messages.hpp"
#include "server/games/defense/wire/to_wire.hpp"
#include "server/nav/bake.hpp"

namespace redoubt::defense {
namespace {

class DefenseType final : public game::GameType {
 public:
  DefenseType() : GameType("defense", "Build towers and walls together, and hold off the horde.") {}

  [[nodiscard]] std::vector<std::string_view> stage_names() const override {
    return Game::stage_names();
  }

  [[nodiscard]] std::uint64_t simulation_version() const override {
    return defense::simulation_version();
  }

  [[nodiscard]] Result<std::shared_ptr<const game::Level>> load_level(
      terrain::Map& map, Fork& fork, const game::LoadProgress& progress) const override {
    Result<std::shared_ptr<const Level>> baked = bake_level(map, fork, progress);
    if (!baked) return fail(baked.error());
    // What the bake chose is stored, so that no later release chooses otherwise.
    map.base = (*baked)->base_marker;
    map.spawns = (*baked)->spawn_markers;
    return std::make_shared<const HostedLevel>(std::move(*baked));
  }

  [[nodiscard]] std::vector<std::string> bundled_rules() const override {
    std::vector<std::string> names = defense::bundled_rules();
    std::ranges::stable_partition(names, [](const auto& each) { return each == kDefaultRules; });
    return names;
  }

  [[nodiscard]] Result<game::Rules> load_rules(std::string_view name_or_path) const override {
    std::vector<RulesText> texts;
    return defense::load_rules(name_or_path, texts).map([&](const Rules& rules) {
      return game::Rules{std::move(texts), rules.description, find_oversights(rules)};
    });
  }

  [[nodiscard]] std::optional<game::Action> read_command(
      const wire::Command& command) const override {
    return read_action(command);
  }

  [[nodiscard]] std::string_view explain(wire::Refusal refusal) const override {
    const std::optional<Refusal> cause = cause_of(refusal);
    return cause ? defense::explain(*cause) : GameType::explain(refusal);
  }

  [[nodiscard]] bool has_steady_load() const override { return true; }
};

}  // namespace

const game::GameType& game_type() {
  static const DefenseType kType;
  return kType;
}

HostedLevel::HostedLevel(std::shared_ptr<const defense::Level> baked)
    : game::Level(game_type(), map_info(*baked)), baked_(std::move(baked)) {}

Result<Setup> HostedLevel::setup_for(const game::Settings& settings) const {
  Result<Rules> rules = parse_rules(settings.rules, "rules");
  if (!rules) return fail(rules.error());
  Setup setup{baked_, std::make_shared<const Rules>(std::move(*rules)), settings.seed};
  setup.difficulty = settings.difficulty;
  if (settings.enemies) setup.load = SteadyLoad{.enemies = *settings.enemies};
  return setup;
}

Result<std::unique_ptr<game::Game>> HostedLevel::create_game(const game::Settings& settings) const {
  return setup_for(settings).map([&](const Setup& setup) -> std::unique_ptr<game::Game> {
    return std::make_unique<HostedGame>(*this, setup);
  });
}

Result<game::Status> HostedLevel::play_with_bots(const game::Settings& settings, int players,
                                                 const std::stop_token& stop) const {
  return setup_for(settings).map([&](const Setup& setup) {
    const Progress end = play_trial(setup, {.players = players, .stop = stop}).progress;
    return game::Status{.tick = end.tick,
                        .elapsed = end.elapsed,
                        .phase = to_wire(end.phase),
                        .gauges = {.wave = end.wave, .base_health = end.base_health}};
  });
}

std::vector<std::vector<Vec3>> HostedLevel::roads() const {
  const nav::Mesh& mesh = baked_->foot_nav->mesh;
  Survey survey = survey_routes(*baked_, mesh, nav::solve_field(mesh, mesh.locate(baked_->base)));
  std::vector<std::vector<Vec3>> lines;
  lines.reserve(survey.routes.size());
  for (Route& route : survey.routes) lines.push_back(std::move(route.points));
  return lines;
}

}  // namespace redoubt::defense
