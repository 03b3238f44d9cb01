#include "server/nav/lanes.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "server/nav/bypass.hpp"

namespace redoubt::nav {
namespace {

// A sentinel search number: the polygon is known to lead to the goal.
constexpr std::uint32_t kLeadsToGoal = UINT32_MAX;

}  // namespace

Lanes::Lanes(std::shared_ptr<const Bake> bake, Vec3 goal, std::vector<Vec3> starts)
    : carver_(std::move(bake), Cut::rectangles), goal_(goal), starts_(std::move(starts)) {}

bool Lanes::admit(std::span<const Obstacle> obstacles) {
  if (starts_.empty()) return true;
  bool in_doubt = on_a_path_.empty();
  carver_.for_each_tile_of(obstacles.back(),
                           [&](PartitionId tile) { in_doubt = in_doubt || on_a_path_[tile]; });
  if (!in_doubt || is_bypassed(obstacles)) return true;

  SerialFork fork;
  carver_.carve(obstacles, fork);
  if (find_ways()) return true;
  forget();
  return false;
}

void Lanes::catch_up(std::span<const Obstacle> obstacles, Fork& fork) {
  if (starts_.empty()) return;
  // Few answers need the mesh, so a few tiles can wait.
  constexpr std::size_t kMaxTilesBehind = 12;
  thread_local std::vector<PartitionId> behind;
  carver_.find_changed_tiles(carver_.obstacles(), obstacles, behind);
  if (behind.size() > kMaxTilesBehind) carver_.carve(obstacles, fork);
}

bool Lanes::is_bypassed(std::span<const Obstacle> obstacles) {
  const Box bounds = bypass_bounds(obstacles.back(), carver_.bake().agent);
  const auto is_within = [&](Vec3 point) {
    return flat(glm::clamp(point, bounds.min, bounds.max)) == flat(point);
  };
  if (is_within(goal_) || std::ranges::any_of(starts_, is_within) ||
      !has_bypass(carver_.bake(), obstacles)) {
    return false;
  }
  if (on_a_path_.empty()) return true;
  carver_.mesh().grid().for_each_touching(flat(bounds.min), flat(bounds.max),
                                          [&](PartitionId tile) { on_a_path_[tile] = true; });
  return true;
}

bool Lanes::find_ways() {
  const Mesh& mesh = carver_.mesh();
  const std::optional<Place> goal = mesh.locate(goal_);
  if (!goal) return false;
  visits_.assign(mesh.polygon_count(), {});
  visits_[mesh.number_of(goal->ref)].search = kLeadsToGoal;
  on_a_path_.assign(mesh.grid().count(), false);
  on_a_path_[goal->ref.tile] = true;

  std::uint32_t search = 0;
  return std::ranges::all_of(starts_, [&](Vec3 point) {
    const std::optional<Place> start = mesh.locate(point);
    return start && find_path(start->ref, ++search);
  });
}

// Any path will do, so this is a greedy best-first search. On open ground it visits little more
// than the path itself.
bool Lanes::find_path(PolygonRef start, std::uint32_t search) {
  const Mesh& mesh = carver_.mesh();
  const auto visit_of = [&](PolygonRef ref) -> Visit& { return visits_[mesh.number_of(ref)]; };
  if (visit_of(start).search == kLeadsToGoal) return true;
  visit_of(start) = {start, search};
  leads_.assign(1, {0, start});
  while (!leads_.empty()) {
    std::ranges::pop_heap(leads_, std::greater(), &Lead::to_goal_m2);
    const PolygonRef here = leads_.back().ref;
    leads_.pop_back();
    for (const Link& link : mesh.links_of(here)) {
      Visit& next = visit_of(link.neighbour);
      if (next.search == search) continue;
      if (next.search == kLeadsToGoal) {
        for (PolygonRef ref = here; visit_of(ref).search != kLeadsToGoal;
             ref = visit_of(ref).parent) {
          visit_of(ref).search = kLeadsToGoal;
          on_a_path_[ref.tile] = true;
        }
        return true;
      }
      next = {here, search};
      leads_.push_back(
          {length_squared(nearest_on_segment(flat(goal_), link.from, link.to) - flat(goal_)),
           link.neighbour});
      std::ranges::push_heap(leads_, std::greater(), &Lead::to_goal_m2);
    }
  }
  return false;
}

}  // namespace redoubt::nav
