// The edges of the navmesh round a viewer, for the diagnostics overlay.
#pragma once

#include <cstddef>
#include <vector>

#include "server/nav/mesh.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::defense {

// 36 kB, which stays below a client's congestion threshold.
inline constexpr std::size_t kMaxNavmeshEdges = 1500;

// Pairs of points, from the tiles that are nearest the middle of the view.
[[nodiscard]] std::vector<Vec3> navmesh_lines(const nav::Mesh& mesh, stream::View view);

}  // namespace redoubt::defense
