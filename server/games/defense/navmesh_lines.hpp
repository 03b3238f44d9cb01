// The edges of the navmesh round a viewer, for the diagnostics overlay.
#pragma once

#include <vector>

#include "server/nav/mesh.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::defense {

// Pairs of points, from the tiles that are nearest the middle of the view.
[[nodiscard]] std::vector<Vec3> navmesh_lines(const nav::Mesh& mesh, stream::View view);

}  // namespace redoubt::defense
