// Builds one tile of a Detour navmesh, with Recast.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/nav/voxelize.hpp"

namespace redoubt::nav {

// A reference has 22 bits for its tile and polygon, and the largest map has 4,096 tiles.
inline constexpr int kMaxTilePolygons = 1024;

// The tile's data is empty if nothing in it is walkable. Returns nullopt if it is too intricate.
[[nodiscard]] std::optional<std::vector<std::uint8_t>> build_detour_tile(const Voxelizer& voxelizer,
                                                                         const Agent& agent,
                                                                         PartitionGrid grid,
                                                                         PartitionId tile);

}  // namespace redoubt::nav
