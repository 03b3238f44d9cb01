#include "server/games/defense/crowd/prefetch.hpp"

#include <hwy/cache_control.h>

namespace redoubt::defense {
namespace {

// A larger partition's columns are long enough for the processor to fetch ahead by itself.
constexpr std::size_t kFewSoldiers = 48;

}  // namespace

void prefetch_partition(const PartitionSoldiers& soldiers, const nav::Tile& tile) {
  if (soldiers.size() == 0 || soldiers.size() > kFewSoldiers) return;
  const auto fetch = [](const auto&... columns) {
    ((hwy::Prefetch(&columns.front()), hwy::Prefetch(&columns.back())), ...);
  };
  fetch(soldiers.polygon, soldiers.x, soldiers.z, soldiers.vx, soldiers.vz, soldiers.y, soldiers.id,
        soldiers.kind, soldiers.jostled);
  hwy::Prefetch(&tile.layers);
  hwy::Prefetch(&tile.outlines);
}

void prefetch_polygons(const PartitionSoldiers& soldiers, const nav::Tile& tile) {
  if (soldiers.size() > kFewSoldiers) return;
  for (const std::uint16_t polygon : soldiers.polygon) {
    if (polygon == kLost) continue;
    hwy::Prefetch(tile.outlines[polygon].inward_x.data());
    hwy::Prefetch(tile.outlines[polygon].offset.data());
  }
}

}  // namespace redoubt::defense
