// A mesh in its file's own coordinates, and the way from those to a map's.
#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <string_view>

#include "server/terrain/terrain.hpp"
#include "shared/core/result.hpp"

namespace redoubt::terrain {

inline constexpr std::size_t kMaxTriangles = 2'000'000;
inline constexpr std::size_t kMaxVertices = 3 * kMaxTriangles;

struct Model {
  std::vector<glm::dvec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

// Takes a file's own coordinates to the map's. It works in doubles, because a survey's coordinates
// run into millions.
struct Placement {
  glm::dvec3 origin{0};
  double scale = 1;

  [[nodiscard]] Vec3 operator()(glm::dvec3 point) const { return (point - origin) * scale; }
  [[nodiscard]] glm::dvec3 undo(Vec3 point) const { return origin + (glm::dvec3(point) / scale); }
};

struct PlacedTerrain {
  Terrain terrain;
  Placement placement;
};

// The model, which has a triangle, is scaled, and shifted in x and z so that its corner is at (0,
// 0).
[[nodiscard]] Result<PlacedTerrain> place_model(Model model, std::string_view source, double scale);

}  // namespace redoubt::terrain
