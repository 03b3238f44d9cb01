// One version of a navmesh, and how to stand and walk on it. Versions share the tiles they agree
// on.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "server/nav/tile.hpp"

namespace redoubt::nav {

// A point, and the polygon that holds it.
struct Place {
  PolygonRef ref;
  Vec2 at;
};

class Mesh {
 public:
  Mesh() = default;
  explicit Mesh(PartitionGrid grid) : grid_(grid), tiles_(grid.count()), sizes_(grid.count()) {}

  [[nodiscard]] const PartitionGrid& grid() const { return grid_; }
  [[nodiscard]] const Tile& tile(PartitionId id) const { return *tiles_[id]; }
  [[nodiscard]] const Polygon& polygon(PolygonRef ref) const {
    return tile(ref.tile).polygons[ref.polygon];
  }
  [[nodiscard]] std::span<const Link> links_of(PolygonRef ref) const {
    return tile(ref.tile).links_of(ref.polygon);
  }

  [[nodiscard]] Vec3 position_of(Place place) const {
    return at_height(place.at, tile(place.ref.tile).height_at(place.ref.polygon, place.at));
  }

  // All polygons are numbered in one sequence, tile by tile, for tables such as a Field's.
  [[nodiscard]] std::size_t polygon_count() const { return first_.back(); }
  [[nodiscard]] std::size_t number_of(PolygonRef ref) const {
    return first_[ref.tile] + ref.polygon;
  }

  // The numbers are stale from set_tile until renumber.
  void set_tile(PartitionId id, std::shared_ptr<const Tile> tile);
  void renumber();

  // The polygon under or over the point, on the floor that the point is on.
  [[nodiscard]] std::optional<Place> locate(Vec3 point) const;
  // As locate, or else the nearest place within reach.
  [[nodiscard]] std::optional<Place> nearest(Vec3 point, float reach_m) const;
  // Moves in a straight line through links, and slides along the walls that it meets.
  [[nodiscard]] Place walk(Place start, Vec2 to) const {
    return walk(start, to, [](PolygonRef, PolygonRef) { return true; });
  }
  // The same, where a link is a wall unless may_cross(from, into).
  template <class MayCross>
  [[nodiscard]] Place walk(Place start, Vec2 to, MayCross may_cross) const;

 private:
  PartitionGrid grid_;
  std::vector<std::shared_ptr<const Tile>> tiles_;
  std::vector<std::uint32_t> sizes_;
  std::vector<std::uint32_t> first_{0};
};

template <class MayCross>
Place Mesh::walk(Place start, Vec2 to, MayCross may_cross) const {
  // Enough for a long step round a corner where many thin triangles meet.
  constexpr int kMaxHops = 48;
  auto [ref, from] = start;
  for (int hop = 0; hop < kMaxHops; ++hop) {
    const Tile& here = tile(ref.tile);
    const Outline& outline = here.outlines[ref.polygon];
    const std::optional<Outline::Exit> exit = outline.first_exit(from, to);
    if (!exit) return {ref, to};
    from += (to - from) * exit->share;
    const Link* link = here.link_at(ref.polygon, exit->edge, from);
    if (link != nullptr && may_cross(ref, link->neighbour)) {
      ref = link->neighbour;
    } else {
      const Vec2 inward{outline.inward_x[exit->edge], outline.inward_z[exit->edge]};
      to += inward * (kSlackM - outline.depth(exit->edge, to));
    }
  }
  return start;
}

}  // namespace redoubt::nav
