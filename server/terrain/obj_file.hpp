// Reads the vertices and faces of a Wavefront OBJ file. Materials, normals and groups are skipped.
#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <string_view>

#include "server/terrain/terrain.hpp"
#include "shared/core/result.hpp"

namespace redoubt::terrain {

inline constexpr std::size_t kMaxTriangles = 2'000'000;

// Takes a file's own coordinates to the map's. It works in doubles, because a survey's coordinates
// run into millions.
struct Placement {
  glm::dvec3 origin{0};
  double scale = 1;

  [[nodiscard]] Vec3 operator()(glm::dvec3 point) const { return (point - origin) * scale; }
};

struct PlacedTerrain {
  Terrain terrain;
  Placement placement;
};

// The mesh is scaled, and shifted in x and z so that its corner is at (0, 0).
[[nodiscard]] Result<PlacedTerrain> parse_obj(std::string_view text, std::string_view source,
                                              double metres_per_unit = 1);

}  // namespace redoubt::terrain
