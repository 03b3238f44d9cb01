// Turns terrain into the walkable layers of each tile, with Recast.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/nav/solids.hpp"
#include "server/nav/voxels.hpp"
#include "server/terrain/terrain.hpp"

namespace redoubt::nav {

inline constexpr int kClearanceVoxels = 10;
// Tiles are voxelised with a border, so that two neighbours filter and erode their seam alike. It
// must be two more than an agent's radius.
inline constexpr int kBorderVoxels = 6;

class Voxelizer {
 public:
  // The terrain must outlive the voxelizer.
  Voxelizer(const terrain::Terrain& terrain, const Agent& agent);

  // The walkable voxels of a tile and its border. False if memory runs out. Thread-safe.
  [[nodiscard]] bool find_floors(PartitionId tile, rcCompactHeightfield& floors) const;
  // Returns nullopt if the tile has more floor regions than Recast can number. Thread-safe.
  [[nodiscard]] std::optional<std::vector<Layer>> layers_of(PartitionId tile) const;

 private:
  struct Nearby {
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint32_t> blocks;
    std::vector<SolidFace> solid_faces;
  };

  const terrain::Terrain& terrain_;
  Agent agent_;
  PartitionGrid grid_;
  std::vector<Nearby> nearby_;  // by tile
  float lowest_m_ = terrain::kMaxHeightM;
  float highest_m_ = -terrain::kMaxHeightM;
};

}  // namespace redoubt::nav
