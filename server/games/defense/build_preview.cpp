#include "server/games/defense/build_preview.hpp"

#include <algorithm>
#include <utility>

#include "server/games/defense/apply_command.hpp"
#include "server/games/defense/crowd/lone_walk.hpp"
#include "server/games/defense/shapes.hpp"

namespace redoubt::defense {
namespace {

constexpr float kSurveySpeedMps = 6;
constexpr std::size_t kWalkPointsPerRoutePoint = 3;

Route route_of(const Walk& walk) {
  Route route{.length_m = walk.length_m};
  for (std::size_t i = 0; i + 1 < walk.points.size(); i += kWalkPointsPerRoutePoint)
    route.points.push_back(at_height(walk.points[i], walk.heights[i]));
  route.points.push_back(at_height(walk.points.back(), walk.heights.back()));
  return route;
}

}  // namespace

BuildState::BuildState(const State& state)
    : progress(state.progress),
      players(state.players),
      structures(state.structures),
      bodies(state.bodies),
      ids(state.ids) {}

Survey survey_routes(const Level& level, const nav::Mesh& mesh, const nav::Field& field) {
  const std::optional<nav::Place> base = mesh.locate(level.base);
  Survey survey;
  for (const Spawn& spawn : level.spawns) {
    const std::optional<nav::Place> start = mesh.locate(spawn.at);
    survey.routes.push_back(start && base
                                ? route_of(walk_alone(mesh, field, *start, *base, kSurveySpeedMps))
                                : Route{});
  }
  return survey;
}

struct BuildPreview::Parts {
  Setup setup;
  Lanes lanes = make_lanes(setup);
  nav::Carver carver{setup.level->foot_nav, nav::Cut::detour};
};

BuildPreview::BuildPreview(Setup setup) : setup_(std::move(setup)) {}
BuildPreview::~BuildPreview() = default;

Survey BuildPreview::as_it_is(const BuildState& build_state) {
  if (!parts_) parts_ = std::make_unique<Parts>(Parts{setup_});
  const Level& level = *setup_.level;
  std::vector<nav::Obstacle> obstacles;
  obstacles.reserve(build_state.structures.list.size());
  for (const Structure& structure : build_state.structures.list)
    obstacles.push_back({structure.id, bounds_of(structure, *parts_->setup.rules)});
  SerialFork fork;
  parts_->carver.carve(obstacles, fork);

  const nav::Mesh& mesh = parts_->carver.mesh();
  return survey_routes(level, mesh, nav::solve_field(mesh, mesh.locate(level.base)));
}

Survey BuildPreview::after(BuildState build_state, PlayerId player, std::span<const Build> builds) {
  if (!parts_) parts_ = std::make_unique<Parts>(Parts{setup_});
  // Reset the lanes, which have not seen these structures added one by one.
  parts_->lanes.foot.forget();
  parts_->lanes.vehicle.forget();
  auto& [progress, players, structures, bodies, ids] = build_state;
  const CommandContext context{parts_->setup, progress, players,      structures,
                               bodies,        ids,      parts_->lanes};
  Survey survey;
  for (const Build& build : builds) {
    const Refusal refusal = apply_command(context, {player, 0, build}).refusal;
    survey.accepted.push_back(refusal == Refusal::none);
    if (survey.refusal == Refusal::none) survey.refusal = refusal;
  }
  if (std::ranges::count(survey.accepted, true) > 0) survey.routes = as_it_is(build_state).routes;
  return survey;
}

}  // namespace redoubt::defense
