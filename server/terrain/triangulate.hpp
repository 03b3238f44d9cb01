// Cuts a polygon in space, convex or not, into triangles.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace redoubt::terrain {

// Appends corners.size() - 2 triangles, wound as the polygon is. It uses up the corners, which are
// indices into the vertices.
void triangulate(std::span<const glm::dvec3> vertices, std::vector<std::uint32_t>& corners,
                 std::vector<std::array<std::uint32_t, 3>>& triangles);

}  // namespace redoubt::terrain
