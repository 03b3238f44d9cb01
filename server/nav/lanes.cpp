#include "server/nav/lanes.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::nav {

Lanes::Lanes(std::shared_ptr<const Bake> bake, Vec3 goal, std::vector<Vec3> starts)
    : carver_(std::move(bake), Cut::rectangles), goal_(goal), starts_(std::move(starts)) {}

bool Lanes::stay_open(std::span<const Obstacle> obstacles) {
  if (starts_.empty()) return true;
  SerialFork fork;
  carver_.carve(obstacles, fork);
  const auto is_on_a_way = [this](PartitionId tile) -> bool { return on_a_way_[tile]; };
  if (!open_ || std::ranges::any_of(carver_.rebuilt(), is_on_a_way)) open_ = search();
  return open_;
}

bool Lanes::search() {
  const Mesh& mesh = carver_.mesh();
  const std::optional<Place> goal = mesh.locate(goal_);
  if (!goal) return false;
  flood_.clear(mesh);
  flood_.spread(mesh, goal->ref);

  on_a_way_.assign(mesh.grid().count(), false);
  on_a_way_[goal->ref.tile] = true;
  return std::ranges::all_of(starts_, [&](Vec3 point) {
    const std::optional<Place> start = mesh.locate(point);
    if (!start || !flood_.reached(mesh, start->ref)) return false;
    for (PolygonRef ref = start->ref; ref != goal->ref; ref = flood_.reached_from(mesh, ref)) {
      on_a_way_[ref.tile] = true;
    }
    return true;
  });
}

}  // namespace redoubt::nav
