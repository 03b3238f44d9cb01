// Cuts a tile's carved voxels into convex polygons.
#pragma once

#include <cstdint>
#include <span>

#include "server/nav/tile.hpp"

namespace redoubt::nav {

// Either way, the polygons cover exactly the walkable voxels, so both connect the same places.
enum class Cut : std::uint8_t {
  // Detour's tile cache builder: few polygons, well shaped for routes. A layer too intricate for it
  // is cut into rectangles instead, so no carving can overflow a tile.
  detour,
  rectangles,  // several times quicker
};

// Replaces the tile's polygons, outlines and gates. Its links are stale until link_tile has run.
void cut_polygons(Tile& tile, std::span<const Obstacle> obstacles, const Agent& agent, Cut cut);

}  // namespace redoubt::nav
