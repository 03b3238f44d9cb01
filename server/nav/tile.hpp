// One 32 m square of a navmesh: convex polygons, and the links between them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/nav/voxels.hpp"

namespace redoubt::nav {

inline constexpr std::size_t kMaxCorners = 6;
// A point this far outside a polygon counts as inside. Float precision is 0.25 mm on the largest
// map.
inline constexpr float kSlackM = 0.002F;

// Valid only for the version of the mesh that it came from.
struct PolygonRef {
  std::uint16_t tile = 0;
  std::uint16_t polygon = 0;

  friend bool operator==(PolygonRef, PolygonRef) = default;
};

// A polygon's edges as half-planes, padded with zeros so that one vector operation tests a point.
struct alignas(32) Outline {
  static constexpr std::size_t kLanes = 8;
  std::array<float, kLanes> inward_x{}, inward_z{}, offset{};

  // Negative outside the edge.
  [[nodiscard]] float depth(std::size_t edge, Vec2 point) const {
    return (inward_x[edge] * point.x) + (inward_z[edge] * point.z) + offset[edge];
  }

  [[nodiscard]] bool contains(Vec2 point, float slack_m = kSlackM) const {
    int outside = 0;
    for (std::size_t edge = 0; edge < kLanes; ++edge)
      outside |= static_cast<int>(depth(edge, point) < -slack_m);
    return outside == 0;
  }

  struct Exit {
    std::size_t edge;
    float share;  // of the way from `from` to `to`
  };

  [[nodiscard]] std::optional<Exit> first_exit(Vec2 from, Vec2 to) const {
    std::optional<Exit> first;
    for (std::size_t edge = 0; edge < kMaxCorners; ++edge) {
      const float end_depth = depth(edge, to);
      if (end_depth >= -kSlackM) continue;
      const float start_depth = std::max(depth(edge, from), 0.0F);
      const float share = start_depth / (start_depth - end_depth);
      if (!first || share < first->share) first = Exit{edge, share};
    }
    return first;
  }
};

struct Polygon {
  // Values of `across` that are not a polygon of the same tile.
  static constexpr std::uint16_t kWall = 0xFFFF;
  static constexpr std::uint16_t kGate = 0xFFFE;

  // Edge i runs from corner i to the next, and cross(edge, towards the inside) is positive.
  std::array<Vec2, kMaxCorners> corners{};
  std::array<std::uint16_t, kMaxCorners> across{};
  Vec2 centre;
  std::uint8_t corner_count = 0;
  std::uint8_t layer = 0;
  bool rubble = false;

  [[nodiscard]] Vec2 edge_end(std::size_t edge) const {
    return corners[edge + 1 == corner_count ? 0 : edge + 1];
  }
};

// An edge along x or z whose neighbours are found by position: it leads to another tile or layer.
struct Gate {
  Vec2 from;
  Vec2 to;
  std::uint16_t polygon = 0;
  std::int32_t line = line_of(from, to);

  // The same for all edges that run the same way along one line.
  static std::int32_t line_of(Vec2 start, Vec2 end) {
    const bool along_x = start.z == end.z;
    const bool rising = along_x ? start.x < end.x : start.z < end.z;
    return (static_cast<std::int32_t>((along_x ? start.z : start.x) / kVoxelM) * 4) +
           (along_x ? 2 : 0) + (rising ? 1 : 0);
  }
};

// A stretch of an edge that opens into another polygon. It runs the same way as the edge.
struct Link {
  Vec2 from;
  Vec2 to;
  PolygonRef neighbour;
  std::uint8_t edge = 0;
};

struct Tile {
  static constexpr int kHintSide = 16;
  static constexpr float kHintM = kPartitionM / kHintSide;

  std::span<const Layer> layers;  // owned by the Bake
  std::vector<Polygon> polygons;
  std::vector<Outline> outlines;          // by polygon
  std::vector<Gate> gates;                // by line
  std::vector<Link> links;                // by polygon, and in order around it
  std::vector<std::uint32_t> first_link;  // by polygon, and one more
  // For each square, row by row, a polygon that probably holds a given point of it.
  std::array<std::uint16_t, std::size_t{kHintSide} * kHintSide> hints{};

  // The tile must have polygons.
  [[nodiscard]] Cell hint_square_at(Vec2 point) const {
    const Vec2 local = (point - flat(layers.front().corner)) * (1 / kHintM);
    const auto index = [](float squares) {
      return static_cast<int>(std::min(std::max(0.0F, squares), float{kHintSide - 1}));
    };
    return {index(local.x), index(local.z)};
  }

  [[nodiscard]] std::span<const Link> links_of(std::size_t polygon) const {
    return {links.data() + first_link[polygon], links.data() + first_link[polygon + 1]};
  }

  // The link at a point of the polygon's edge, or nullptr where that is a wall.
  [[nodiscard]] const Link* link_at(std::size_t polygon, std::size_t edge, Vec2 point) const {
    const bool whole_edge = polygons[polygon].across[edge] != Polygon::kGate;
    for (const Link& link : links_of(polygon)) {
      if (link.edge != edge) continue;
      if (whole_edge ||
          distance(nearest_on_segment(point, link.from, link.to), point) < 5 * kSlackM)
        return &link;
    }
    return nullptr;
  }

  [[nodiscard]] float height_at(std::size_t polygon, Vec2 point) const {
    return layers[polygons[polygon].layer].height_at(point);
  }
};

}  // namespace redoubt::nav
