// Tiles that were cut lately, by the obstacles in them. A build reuses the cut of its preview, and
// a sale, or a preview that moves on, returns a tile to a cut that it had before.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "server/nav/tile.hpp"

namespace redoubt::nav {

// All matches on a map share one, from any thread. It changes no result.
class TileCache {
 public:
  // Nullopt if the tile has rubble, which never lies the same way twice.
  [[nodiscard]] static std::optional<std::uint64_t> key_of(const PartitionGrid& grid,
                                                           PartitionId id,
                                                           std::span<const Obstacle> obstacles,
                                                           const Agent& agent);

  // Replaces the tile if it has one under that key. Links are not kept.
  [[nodiscard]] bool load(std::uint64_t key, Tile& tile);
  void store(std::uint64_t key, const Tile& tile);

 private:
  // With the limit on polygons, it holds at most 110 MB, and usually a quarter of that.
  static constexpr std::size_t kSlots = 4096;
  static constexpr std::size_t kMaxPolygons = 128;

  struct Slot {
    std::mutex mutex;
    std::uint64_t key = 0;
    std::unique_ptr<Tile> tile;
  };

  std::vector<Slot> slots_ = std::vector<Slot>(kSlots);
};

}  // namespace redoubt::nav
