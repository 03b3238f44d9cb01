// Splits the contour of a region into convex polygons, as Detour's dtBuildTileCachePolyMesh does.
// That takes time cubic in the corners, and was most of the cost of a build.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/nav/tile.hpp"

namespace redoubt::nav {

inline constexpr std::size_t kMaxContourCorners = 72;

struct ContourCorner {
  Vec2 at;
  bool starts_gate = false;  // the edge to the next corner leads out of the layer
};

// The contour winds as a Polygon does. Appends copies of `blank` with their corners set, and with
// every edge a gate or a wall. Returns false, having appended nothing, if it finds no partition.
[[nodiscard]] bool partition_contour(std::span<const ContourCorner> contour, const Polygon& blank,
                                     std::vector<Polygon>& polygons);

// Opens each wall that two of the polygons from `first` on have in common.
void join_shared_edges(std::span<Polygon> polygons, std::size_t first, Vec2 tile_corner);

}  // namespace redoubt::nav
