#include "server/games/defense/navmesh_lines.hpp"

#include <algorithm>

#include "server/game/game.hpp"

namespace redoubt::defense {
namespace {

constexpr float kLinesReachM = 3 * kPartitionM;

// Nearest first.
std::vector<PartitionId> tiles_around(const PartitionGrid& grid, stream::View view) {
  const Vec2 size_m = grid.corner_of(grid.count() - 1) + Vec2{kPartitionM, kPartitionM};
  // With the view's value first, a NaN comes through and fails the test below.
  const Vec2 min{std::max(view.min.x, 0.0F), std::max(view.min.z, 0.0F)};
  const Vec2 max{std::min(view.max.x, size_m.x), std::min(view.max.z, size_m.z)};
  const bool on_the_map = min.x <= max.x && min.z <= max.z;
  if (!on_the_map) return {};

  const Vec2 middle = (min + max) * 0.5F;
  std::vector<PartitionId> tiles;
  grid.for_each_touching(
      {std::max(min.x, middle.x - kLinesReachM), std::max(min.z, middle.z - kLinesReachM)},
      {std::min(max.x, middle.x + kLinesReachM), std::min(max.z, middle.z + kLinesReachM)},
      [&](PartitionId tile) { tiles.push_back(tile); });
  std::ranges::stable_sort(tiles, {}, [&](PartitionId tile) {
    return length_squared(grid.corner_of(tile) + Vec2{kPartitionM / 2, kPartitionM / 2} - middle);
  });
  return tiles;
}

void add_edges(const nav::Tile& tile, std::vector<Vec3>& ends) {
  for (std::size_t number = 0; number < tile.polygons.size(); ++number) {
    const nav::Polygon& polygon = tile.polygons[number];
    for (std::size_t edge = 0; edge < polygon.corner_count; ++edge) {
      if (ends.size() == 2 * game::kMaxDebugLines) return;
      if (polygon.across[edge] < number) continue;  // that polygon has added it
      for (const Vec2 end : {polygon.corners[edge], polygon.edge_end(edge)}) {
        // The voxel under a corner may be outside the polygon, and have no floor.
        const Vec2 inside = end + (direction(polygon.centre - end) * (nav::kVoxelM / 2));
        ends.push_back(at_height(end, tile.height_at(number, inside)));
      }
    }
  }
}

}  // namespace

std::vector<Vec3> navmesh_lines(const nav::Mesh& mesh, stream::View view) {
  std::vector<Vec3> ends;
  for (const PartitionId tile : tiles_around(mesh.grid(), view)) add_edges(mesh.tile(tile), ends);
  return ends;
}

}  // namespace redoubt::defense
