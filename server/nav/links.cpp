#include "server/nav/links.hpp"

#include <algorithm>
#include <cmath>

namespace redoubt::nav {
namespace {

// More than any agent climbs, and less than the gap between two floors.
constexpr float kSameFloorM = 1;

// Adds a link for each gate that faces the given edge on the same floor.
void link_gate(const Mesh& mesh, Tile& tile, std::size_t index, std::uint8_t edge) {
  const Vec2 from = tile.polygons[index].corners[edge];
  const Vec2 to = tile.polygons[index].edge_end(edge);
  const Vec2 along = direction(to - from);
  const Vec2 outward = Vec2{along.z, -along.x} * (kVoxelM / 2);
  const PartitionId other_id = mesh.grid().at((from + to) * 0.5F + outward);
  const Tile& other = mesh.tile(other_id);

  const auto first = std::ssize(tile.links);
  // A gate that faces this one runs the opposite way.
  for (const Gate& gate :
       std::ranges::equal_range(other.gates, Gate::line_of(to, from), {}, &Gate::line)) {
    const Vec2 start = dot(gate.to - from, along) > 0 ? gate.to : from;
    const Vec2 end = dot(gate.from - to, along) < 0 ? gate.from : to;
    if (dot(end - start, along) <= 0) continue;
    // Both sides must sample the same pair of voxels, whichever way they run.
    const Vec2 probe =
        (start + end) * 0.5F + Vec2{along.x * along.x, along.z * along.z} * (kVoxelM / 4);
    const float step_m =
        tile.height_at(index, probe - outward) - other.height_at(gate.polygon, probe + outward);
    if (std::abs(step_m) > kSameFloorM) continue;
    tile.links.push_back({start, end, {static_cast<std::uint16_t>(other_id), gate.polygon}, edge});
  }
  std::sort(tile.links.begin() + first, tile.links.end(),
            [along](const Link& a, const Link& b) { return dot(b.from - a.from, along) > 0; });
}

}  // namespace

void link_tile(const Mesh& mesh, PartitionId id, Tile& tile) {
  tile.links.clear();
  tile.first_link.assign(1, 0);
  for (std::size_t index = 0; index < tile.polygons.size(); ++index) {
    const Polygon& polygon = tile.polygons[index];
    for (std::uint8_t edge = 0; edge < polygon.corner_count; ++edge) {
      const std::uint16_t across = polygon.across[edge];
      if (across == Polygon::kGate) {
        link_gate(mesh, tile, index, edge);
      } else if (across != Polygon::kWall) {
        tile.links.push_back({polygon.corners[edge],
                              polygon.edge_end(edge),
                              {static_cast<std::uint16_t>(id), across},
                              edge});
      }
    }
    tile.first_link.push_back(static_cast<std::uint32_t>(tile.links.size()));
  }
}

}  // namespace redoubt::nav
