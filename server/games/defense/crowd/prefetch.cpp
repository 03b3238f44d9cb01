#include "server/games/defense/crowd/prefetch.hpp"

#include "shared/core/prefetch.hpp"

namespace redoubt::defense {
namespace {

// A larger partition's columns are long enough for the processor to fetch ahead by itself.
constexpr std::size_t kFewSoldiers = 48;

}  // namespace

void prefetch_partition(const PartitionSoldiers& soldiers, const nav::Tile& tile) {
  if (soldiers.size() == 0 || soldiers.size() > kFewSoldiers) return;
  const auto fetch = [](const auto&... columns) {
    ((prefetch(&columns.front()), prefetch(&columns.back())), ...);
  };
  fetch(soldiers.polygon, soldiers.x, soldiers.z, soldiers.vx, soldiers.vz, soldiers.y, soldiers.id,
        soldiers.kind, soldiers.jostled, soldiers.health, soldiers.max_health);
  prefetch(&tile.layers);
  prefetch(&tile.outlines);
}

void prefetch_polygons(const PartitionSoldiers& soldiers, const nav::Routes& routes,
                       PartitionId id) {
  const nav::Tile& tile = routes.mesh.tile(id);
  if (soldiers.size() > kFewSoldiers || tile.layers.empty()) return;
  const nav::Layer& layer = tile.layers.front();
  for (std::size_t row = 0; row < soldiers.size(); ++row) {
    const std::uint16_t polygon = soldiers.polygon[row];
    if (polygon == kLost) continue;
    prefetch(tile.outlines[polygon].inward_x.data());
    prefetch(tile.outlines[polygon].offset.data());
    prefetch(&routes.heading({static_cast<std::uint16_t>(id), polygon}));
    prefetch(&layer.heights[layer.voxel_at({soldiers.x[row], soldiers.z[row]})]);
  }
}

}  // namespace redoubt::defense
