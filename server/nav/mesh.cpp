#include "server/nav/mesh.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace redoubt::nav {
namespace {

constexpr float kOnFloorM = 1.2F;
// Enough for a long step round a corner where many thin triangles meet.
constexpr int kMaxHops = 48;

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

struct Exit {
  std::size_t edge;
  float share;  // of the way from `from` to `to`
};

std::optional<Exit> first_exit(const Outline& outline, Vec2 from, Vec2 to) {
  std::optional<Exit> first;
  for (std::size_t edge = 0; edge < kMaxCorners; ++edge) {
    const float end_depth = outline.depth(edge, to);
    if (end_depth >= -kSlackM) continue;
    const float start_depth = std::max(outline.depth(edge, from), 0.0F);
    const float share = start_depth / (start_depth - end_depth);
    if (!first || share < first->share) first = Exit{edge, share};
  }
  return first;
}

const Link* link_at(const Tile& tile, std::size_t polygon, std::size_t edge, Vec2 point) {
  const bool whole_edge = tile.polygons[polygon].across[edge] != Polygon::kGate;
  for (const Link& link : tile.links_of(polygon)) {
    if (link.edge != edge) continue;
    if (whole_edge || length_squared(nearest_on_segment(point, link.from, link.to) - point) <
                          square(5 * kSlackM)) {
      return &link;
    }
  }
  return nullptr;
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
  for (std::size_t i = 0; i < here.outlines.size(); ++i) {
    if (here.outlines[i].contains(flat(point)) &&
        std::abs(here.height_at(i, flat(point)) - point.y) < kOnFloorM) {
      return Place{{id, static_cast<std::uint16_t>(i)}, flat(point)};
    }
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

Place Mesh::walk(Place start, Vec2 to) const {
  auto [ref, from] = start;
  for (int hop = 0; hop < kMaxHops; ++hop) {
    const Tile& here = tile(ref.tile);
    const Outline& outline = here.outlines[ref.polygon];
    const std::optional<Exit> exit = first_exit(outline, from, to);
    if (!exit) return {ref, to};
    from += (to - from) * exit->share;
    if (const Link* link = link_at(here, ref.polygon, exit->edge, from)) {
      ref = link->neighbour;
    } else {
      const Vec2 inward{outline.inward_x[exit->edge], outline.inward_z[exit->edge]};
      to += inward * (kSlackM - outline.depth(exit->edge, to));
    }
  }
  return start;
}

}  // namespace redoubt::nav
