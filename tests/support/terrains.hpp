// Small terrains for the tests of navigation and of the game.
#pragma once

#include <vector>

#include "server/terrain/generate.hpp"
#include "shared/core/grid.hpp"
#include "shared/core/random.hpp"

namespace redoubt::test {

inline Box cell_box(Cell cell, float y = 0) {
  return {at_height(centre_of(cell) - Vec2{1, 1}, y - 0.4F),
          at_height(centre_of(cell) + Vec2{1, 1}, y + 2)};
}

inline terrain::Terrain scattered_blocks(int cells, float share, std::uint64_t seed) {
  terrain::Terrain terrain = terrain::flat_ground(Vec2{kCellM, kCellM} * static_cast<float>(cells));
  Random random(seed);
  for (int i = 0; i < cells * cells; ++i) {
    if (random.unit() < share) terrain.blocks.push_back(cell_box({i % cells, i / cells}));
  }
  return terrain;
}

// Steep enough in places to have cliffs, with ragged edges.
inline terrain::Terrain crags(float side_m, std::uint64_t seed) {
  return terrain::generate_terrain(
      {.size_m = {side_m, side_m}, .seed = seed, .relief_m = 22, .feature_m = 28});
}

// 64 m of flat ground, and a deck at z 28 to 36 that climbs from x 4 to be 4 m up from x 24 to 60.
inline terrain::Terrain overpass() {
  terrain::Terrain terrain = terrain::flat_ground({64, 64});
  terrain.mesh.vertices = {{4, 0, 28},  {4, 0, 36},  {24, 4, 28},
                           {24, 4, 36}, {60, 4, 28}, {60, 4, 36}};
  terrain.mesh.triangles = {{0, 1, 3}, {0, 3, 2}, {2, 3, 5}, {2, 5, 4}};
  return terrain;
}

}  // namespace redoubt::test
