#include "server/nav/router.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace redoubt::nav {
namespace {

// About a quarter of a millisecond. A small map is solved in one step.
constexpr std::size_t kMinPolygonsPerStep = 1024;

constexpr std::size_t kMinPolygonsPerRubbleStep = 192;

bool have_same_solids(std::span<const Obstacle> a, std::span<const Obstacle> b) {
  const auto solids = std::views::filter([](const Obstacle& each) { return !each.rubble; });
  return std::ranges::equal(a | solids, b | solids);
}

}  // namespace

void Router::solve_step() {
  if (!busy_) return;
  const Mesh& mesh = next_.mesh;
  if (steps_solved_++ == 0) solver_.start(mesh, mesh.locate(goal_), next_.field);
  const std::size_t polygons = mesh.polygon_count();
  solver_.advance(mesh,
                  is_for_rubble_
                      ? std::max(kMinPolygonsPerRubbleStep, (polygons / kMaxRubbleSteps) + 1)
                      : std::max(kMinPolygonsPerStep, (polygons / kMaxSteps) + 1),
                  next_.field);
}

std::span<const PartitionId> Router::hand_over(const Carver& carver, Routes& routes) {
  renumbered_.clear();
  if (!busy_ && carver.version() == begun_version_) return {};
  if (steps_solved_ > 0 && solver_.done()) {
    carver.find_changed_tiles(routes.obstacles, next_.obstacles, renumbered_);
    std::swap(routes, next_);
    busy_ = false;
  }
  if (!busy_ || (is_for_rubble_ && !have_same_solids(next_.obstacles, carver.obstacles())))
    begin(carver, routes);
  return renumbered_;
}

void Router::begin(const Carver& carver, const Routes& routes) {
  steps_solved_ = 0;
  begun_version_ = carver.version();
  busy_ = carver.obstacles() != routes.obstacles;
  if (!busy_) return;
  is_for_rubble_ = have_same_solids(routes.obstacles, carver.obstacles());
  next_.obstacles = carver.obstacles();
  next_.mesh = carver.mesh();
}

RouterRecord Router::record(const Carver& carver, const Routes& routes) const {
  return {routes.obstacles, busy_ ? next_.obstacles : routes.obstacles, carver.obstacles(),
          steps_solved_};
}

void Router::restore(const RouterRecord& record, Carver& carver, Routes& routes) {
  SerialFork fork;
  carver.carve(record.live, fork);
  const Mesh& mesh = carver.mesh();
  routes = {record.live, mesh, solve_field(mesh, mesh.locate(goal_))};
  carver.carve(record.solving, fork);
  begin(carver, routes);
  for (std::size_t i = 0; i < std::min<std::size_t>(record.steps_solved, kMaxRubbleSteps); ++i)
    solve_step();
  carver.carve(record.carved, fork);
}

}  // namespace redoubt::nav
