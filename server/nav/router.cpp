#include "server/nav/router.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::nav {
namespace {

// About a quarter of a millisecond. A small map is solved in one step.
constexpr std::size_t kMinPolygonsPerStep = 1024;

}  // namespace

void Router::solve_step() {
  if (!busy_) return;
  const Mesh& mesh = next_.mesh;
  if (steps_solved_++ == 0) solver_.start(mesh, mesh.locate(goal_), next_.field);
  solver_.advance(mesh, std::max(kMinPolygonsPerStep, (mesh.polygon_count() / kMaxSteps) + 1),
                  next_.field);
}

std::span<const PartitionId> Router::hand_over(const Carver& carver, Routes& routes) {
  renumbered_.clear();
  if (steps_solved_ > 0 && solver_.done()) {
    carver.find_changed_tiles(routes.obstacles, next_.obstacles, renumbered_);
    std::swap(routes, next_);
    busy_ = false;
  }
  if (!busy_) begin(carver, routes);
  return renumbered_;
}

void Router::begin(const Carver& carver, const Routes& routes) {
  steps_solved_ = 0;
  busy_ = carver.obstacles() != routes.obstacles;
  if (!busy_) return;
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
  for (std::size_t i = 0; i < std::min<std::size_t>(record.steps_solved, kMaxSteps); ++i)
    solve_step();
  carver.carve(record.carved, fork);
}

}  // namespace redoubt::nav
