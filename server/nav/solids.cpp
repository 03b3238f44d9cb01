#include "server/nav/solids.hpp"

#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace redoubt::nav {
namespace {

// The point that is tested, over each floor. It is a little off the middle of its voxel, where the
// edges of faces often pass.
constexpr double kProbeX = 0.5137;
constexpr double kProbeZ = 0.4711;
constexpr float kProbeHeightM = 1;

struct Crossing {
  double y;
  int sign;  // 1 where the face looks up
};

// Two faces compute their shared edge alike, so a vertical line crosses just one of them.
std::optional<Crossing> crossing_at(double x, double z, const std::array<Vec3, 3>& corners) {
  const auto side = [&](Vec3 from, Vec3 to) {
    return ((from.z - z) * (to.x - x)) - ((from.x - x) * (to.z - z));
  };
  const auto& [a, b, c] = corners;
  const glm::dvec3 weights{side(b, c), side(c, a), side(a, b)};
  const auto [least, most] = std::minmax({weights.x, weights.y, weights.z});
  if (least <= 0 && most >= 0) return std::nullopt;
  return Crossing{glm::dot(weights, {a.y, b.y, c.y}) / (weights.x + weights.y + weights.z),
                  least > 0 ? 1 : -1};
}

// Calls visit(span, sign) for each floor under the face that is above the solid's bottom.
template <class Visit>
void for_each_floor_under(const rcCompactHeightfield& field, const std::array<Vec3, 3>& corners,
                          float bottom_y, Visit visit) {
  const Vec3 origin{field.bmin[0], field.bmin[1], field.bmin[2]};
  const auto voxel = [&](Vec3 point) {
    return glm::ivec3(glm::floor((point - origin) / field.cs));
  };
  const glm::ivec3 first = voxel(glm::min(glm::min(corners[0], corners[1]), corners[2]));
  const glm::ivec3 last = voxel(glm::max(glm::max(corners[0], corners[1]), corners[2]));
  for (int z = std::max(first.z, 0); z <= std::min(last.z, field.height - 1); ++z) {
    for (int x = std::max(first.x, 0); x <= std::min(last.x, field.width - 1); ++x) {
      const std::optional<Crossing> crossing = crossing_at(
          origin.x + ((x + kProbeX) * field.cs), origin.z + ((z + kProbeZ) * field.cs), corners);
      if (!crossing) continue;
      const rcCompactCell& cell = field.cells[(z * field.width) + x];
      for (std::size_t span = cell.index; span < std::size_t{cell.index} + cell.count; ++span) {
        const float y =
            origin.y + (static_cast<float>(field.spans[span].y) * field.ch) + kProbeHeightM;
        if (y > bottom_y && y < crossing->y) visit(span, crossing->sign);
      }
    }
  }
}

}  // namespace

// A floor is inside a solid if more of the solid's faces above it point up than down. Solids come
// before those inside them, so the innermost decides.
void remove_floors_inside_solids(rcCompactHeightfield& field, const terrain::Mesh& mesh,
                                 std::span<const SolidFace> faces) {
  std::vector<bool> is_inside(field.spanCount);
  std::vector<int> winding(field.spanCount);
  std::vector<std::size_t> crossed;
  for (auto face = faces.begin(); face != faces.end();) {
    for (const std::uint32_t solid = face->solid; face != faces.end() && face->solid == solid;
         ++face) {
      const auto& [a, b, c] = mesh.triangles[face->triangle];
      for_each_floor_under(field, {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]},
                           mesh.solids[solid].bottom_y, [&](std::size_t span, int sign) {
                             if (winding[span] == 0) crossed.push_back(span);
                             winding[span] += sign;
                           });
    }
    for (const std::size_t span : crossed) {
      if (winding[span] != 0) is_inside[span] = winding[span] > 0;
      winding[span] = 0;
    }
    crossed.clear();
  }
  for (std::size_t span = 0; span < is_inside.size(); ++span) {
    if (is_inside[span]) field.areas[span] = RC_NULL_AREA;
  }
}

}  // namespace redoubt::nav
