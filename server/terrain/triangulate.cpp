#include "server/terrain/triangulate.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace redoubt::terrain {
namespace {

using Triangle = std::array<std::uint32_t, 3>;

Triangle triangle_at(std::span<const std::uint32_t> corners, std::size_t tip) {
  const std::size_t count = corners.size();
  return {corners[(tip + count - 1) % count], corners[tip], corners[(tip + 1) % count]};
}

glm::dvec3 area_normal(std::span<const glm::dvec3> vertices,
                       std::span<const std::uint32_t> corners) {
  const glm::dvec3 first = vertices[corners[0]];
  glm::dvec3 sum{0};
  for (std::size_t i = 2; i < corners.size(); ++i) {
    sum += glm::cross(vertices[corners[i - 1]] - first, vertices[corners[i]] - first);
  }
  return sum;
}

// An ear turns the polygon's way and holds no other corner, so cutting it off leaves a polygon.
bool is_ear(std::span<const glm::dvec3> vertices, std::span<const std::uint32_t> corners,
            Triangle triangle, glm::dvec3 normal) {
  const auto turn = [&](glm::dvec3 from, glm::dvec3 to, glm::dvec3 point) {
    return glm::dot(glm::cross(to - from, point - from), normal);
  };
  const glm::dvec3 a = vertices[triangle[0]];
  const glm::dvec3 b = vertices[triangle[1]];
  const glm::dvec3 c = vertices[triangle[2]];
  return turn(a, b, c) > 0 && std::ranges::none_of(corners, [&](std::uint32_t corner) {
           const glm::dvec3 p = vertices[corner];
           if (p == a || p == b || p == c) return false;
           return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
         });
}

}  // namespace

void triangulate(std::span<const glm::dvec3> vertices, std::vector<std::uint32_t>& corners,
                 std::vector<Triangle>& triangles) {
  const glm::dvec3 normal = area_normal(vertices, corners);
  std::size_t tip = 1;
  for (std::size_t misses = 0; corners.size() > 3 && misses < corners.size();) {
    const Triangle triangle = triangle_at(corners, tip);
    if (is_ear(vertices, corners, triangle, normal)) {
      triangles.push_back(triangle);
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
      misses = 0;
    } else {
      ++tip;
      ++misses;
    }
    tip %= corners.size();
  }
  // What is left is one triangle, or else has no area or crosses itself, and any cut will do.
  for (std::size_t i = 2; i < corners.size(); ++i) {
    triangles.push_back({corners[0], corners[i - 1], corners[i]});
  }
}

}  // namespace redoubt::terrain
