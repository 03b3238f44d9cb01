#include "server/nav/tile_cache.hpp"

#include "shared/core/hash.hpp"

namespace redoubt::nav {
namespace {

void copy_cut(const Tile& from, Tile& to) {
  to.polygons = from.polygons;
  to.outlines = from.outlines;
  to.gates = from.gates;
  to.hints = from.hints;
}

}  // namespace

// A sum, since neither the obstacles' order nor their ids affect the cut.
std::optional<std::uint64_t> TileCache::key_of(const PartitionGrid& grid, PartitionId id,
                                               std::span<const Obstacle> obstacles,
                                               const Agent& agent) {
  const Vec2 min = grid.corner_of(id);
  const Vec2 max = min + Vec2{kPartitionM, kPartitionM};
  std::uint64_t key = hash_bytes({}, id);
  for (const Obstacle& obstacle : obstacles) {
    const Box box = padded(obstacle.box, agent);
    if (box.max.x < min.x || box.max.z < min.z || box.min.x > max.x || box.min.z > max.z) continue;
    if (obstacle.rubble) return std::nullopt;
    key += hash_bytes(std::as_bytes(std::span(&box, 1)), id);
  }
  return key;
}

bool TileCache::load(std::uint64_t key, Tile& tile) {
  Slot& slot = slots_[key % kSlots];
  const std::scoped_lock lock(slot.mutex);
  if (!slot.tile || slot.key != key) return false;
  copy_cut(*slot.tile, tile);
  return true;
}

void TileCache::store(std::uint64_t key, const Tile& tile) {
  if (tile.polygons.size() > kMaxPolygons) return;
  Slot& slot = slots_[key % kSlots];
  const std::scoped_lock lock(slot.mutex);
  std::unique_ptr<Tile> kept = slot.tile ? std::move(slot.tile) : std::make_unique<Tile>();
  copy_cut(tile, *kept);
  slot.key = key;
  slot.tile = std::move(kept);
}

}  // namespace redoubt::nav
