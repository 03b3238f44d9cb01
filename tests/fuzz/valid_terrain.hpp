// The invariants that baking, physics and clients assume of any terrain that a reader accepts.
#pragma once

#include <cmath>

#include "server/terrain/terrain.hpp"
#include "shared/core/check.hpp"

namespace redoubt::fuzz {

// NaN fails every one of these comparisons.
inline void check_inside(Vec3 point, const terrain::Terrain& terrain) {
  REDOUBT_CHECK(terrain.contains(flat(point)));
  REDOUBT_CHECK(std::abs(point.y) <= terrain::kMaxHeightM);
}

inline void check_sound(const terrain::Terrain& terrain) {
  const auto& [size_m, ground, mesh, blocks] = terrain;
  REDOUBT_CHECK(size_m.x > 0 && size_m.x <= terrain::kMaxSideM);
  REDOUBT_CHECK(size_m.z > 0 && size_m.z <= terrain::kMaxSideM);
  REDOUBT_CHECK(!ground.empty() || !mesh.empty());
  if (!ground.empty()) {
    REDOUBT_CHECK(ground.columns >= 2 && ground.rows >= 2 && ground.spacing_m > 0);
    REDOUBT_CHECK(std::ssize(ground.heights_m) == std::int64_t{ground.columns} * ground.rows);
    for (const float y : ground.heights_m) REDOUBT_CHECK(std::abs(y) <= terrain::kMaxHeightM);
  }
  for (const Vec3 vertex : mesh.vertices) check_inside(vertex, terrain);
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) REDOUBT_CHECK(corner < mesh.vertices.size());
  }
  for (const terrain::Solid& solid : mesh.solids) {
    REDOUBT_CHECK(std::abs(solid.bottom_y) <= 2 * terrain::kMaxHeightM);
    for (const std::uint32_t triangle : solid.triangles)
      REDOUBT_CHECK(triangle < mesh.triangles.size());
  }
  for (const Box& block : blocks) {
    check_inside(block.min, terrain);
    check_inside(block.max, terrain);
    REDOUBT_CHECK(glm::all(glm::lessThan(block.min, block.max)));
  }
}

}  // namespace redoubt::fuzz
