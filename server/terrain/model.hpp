// A mesh in its file's own coordinates, and the transform from those to a map's.
#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <optional>
#include <string_view>

#include "server/terrain/terrain.hpp"
#include "shared/core/result.hpp"

namespace redoubt::terrain {

inline constexpr std::size_t kMaxTriangles = 2'000'000;
inline constexpr std::size_t kMaxVertices = 3 * kMaxTriangles;

struct Model {
  std::vector<glm::dvec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<bool> is_double_sided;  // by triangle, or empty if none is
};

enum class UpAxis { y, z };

// What a TOML map may say about its mesh file.
struct MeshOptions {
  double metres_per_unit = 1;
  std::optional<UpAxis> up;  // without it y is up, and a mesh that lies on its side is refused
};

// Takes a file's own coordinates, with y up, to the map's. It works in doubles, because a survey's
// coordinates run into millions.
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

// Makes terrain of a model that has a triangle. It is turned upright, loses any sky, is scaled, and
// is shifted so that its corner is at (0, 0) and its heights are near zero.
[[nodiscard]] Result<PlacedTerrain> place_model(Model model, std::string_view source,
                                                const MeshOptions& options);

}  // namespace redoubt::terrain
