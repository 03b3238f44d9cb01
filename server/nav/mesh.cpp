#include "server/nav/mesh.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace redoubt::nav {
namespace {

constexpr float kOnFloorM = 1.2F;

Vec2 nearest_inside(const Tile& tile, std::size_t index, Vec2 point) {
  if (tile.outlines[index].contains(point)) return point;
  const Polygon& polygon = tile.polygons[index];
  Vec2 best = polygon.centre;
  for (std::size_t edge = 0; edge < polygon.corner_count; ++edge) {
    const Vec2 candidate = nearest_on_segment(point, polygon.corners[edge], polygon.edge_end(edge));
    if (length_squared(candidate - point) < length_squared(best - point)) best = candidate;
  }
  return best + direction(polygon.centre - best) * (5 * kSlackM);
}

}  // namespace

void Mesh::set_tile(PartitionId id, std::shared_ptr<const Tile> tile) {
  sizes_[id] = static_cast<std::uint32_t>(tile->polygons.size());
  tiles_[id] = std::move(tile);
}

void Mesh::renumber() {
  first_.resize(sizes_.size() + 1);
  std::partial_sum(sizes_.begin(), sizes_.end(), first_.begin() + 1);
}

std::optional<Place> Mesh::locate(Vec3 point) const {
  const auto id = static_cast<std::uint16_t>(grid_.at(flat(point)));
  const Tile& here = tile(id);
  if (here.polygons.empty()) return std::nullopt;
  const auto holds = [&](std::size_t i) {
    return here.outlines[i].contains(flat(point)) &&
           std::abs(here.height_at(i, flat(point)) - point.y) < kOnFloorM;
  };
  const Cell square = here.hint_square_at(flat(point));
  if (const std::uint16_t hint = here.hints[(square.z * Tile::kHintSide) + square.x]; holds(hint))
    return Place{{id, hint}, flat(point)};
  for (std::size_t i = 0; i < here.outlines.size(); ++i) {
    if (holds(i)) return Place{{id, static_cast<std::uint16_t>(i)}, flat(point)};
  }
  return std::nullopt;
}

std::optional<Place> Mesh::nearest(Vec3 point, float reach_m) const {
  std::optional<Place> best = locate(point);
  if (best) return best;
  float best_squared = square(reach_m);
  grid_.for_each_near(flat(point), reach_m, [&](PartitionId id) {
    const Tile& near = tile(id);
    for (std::size_t i = 0; i < near.polygons.size(); ++i) {
      const Vec2 at = nearest_inside(near, i, flat(point));
      const float squared =
          length_squared(at - flat(point)) + square(near.height_at(i, at) - point.y);
      if (squared >= best_squared) continue;
      best_squared = squared;
      best = Place{{static_cast<std::uint16_t>(id), static_cast<std::uint16_t>(i)}, at};
    }
  });
  return best;
}

}  // namespace redoubt::nav
