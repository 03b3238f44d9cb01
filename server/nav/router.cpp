#include "server/nav/router.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::nav {
namespace {

// About a quarter of a millisecond. A small map is solved in one step.
constexpr std::size_t kMinPolygonsPerStep = 2048;

}  // namespace

Router::Router(std::shared_ptr<const Bake> bake, Vec3 goal)
    : carver_(std::move(bake), Cut::detour), goal_(goal) {}

std::size_t Router::carve(std::span<const Obstacle> wanted, Fork& fork) {
  if (busy_) return 0;
  carver_.carve(wanted, fork);
  busy_ = !carver_.rebuilt().empty();
  return carver_.rebuilt().size();
}

void Router::solve_step() {
  if (!busy_) return;
  const Mesh& mesh = carver_.mesh();
  if (steps_solved_++ == 0) solver_.start(mesh, mesh.locate(goal_), field_);
  solver_.advance(mesh, std::max(kMinPolygonsPerStep, (mesh.polygon_count() / kMaxSteps) + 1),
                  field_);
}

std::span<const PartitionId> Router::hand_over(Routes& routes) {
  if (steps_solved_ == 0 || !solver_.done()) return {};
  routes.obstacles = carver_.obstacles();
  routes.mesh = carver_.mesh();
  std::swap(routes.field, field_);
  steps_solved_ = 0;
  busy_ = false;
  return carver_.rebuilt();
}

RouterRecord Router::record(const Routes& routes) const {
  return {routes.obstacles, carver_.obstacles(), steps_solved_};
}

void Router::restore(const RouterRecord& record, Routes& routes, Fork& fork) {
  carver_.carve(record.live, fork);
  const Mesh& mesh = carver_.mesh();
  routes = {record.live, mesh, solve_field(mesh, mesh.locate(goal_))};
  steps_solved_ = 0;
  busy_ = false;
  carve(record.next, fork);
  for (std::size_t i = 0; i < std::min<std::size_t>(record.steps_solved, kMaxSteps); ++i)
    solve_step();
}

}  // namespace redoubt::nav
