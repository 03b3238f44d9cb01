// A quick test that most new obstacles pass, and that proves them harmless without any carving.
#pragma once

#include <span>

#include "server/nav/bake.hpp"

namespace redoubt::nav {

// The voxels that an obstacle carves, and the ring of voxels round it.
[[nodiscard]] Box bypass_bounds(const Obstacle& obstacle, const Agent& agent);

// True if the walkable voxels in the ring round the last obstacle are one unbroken arc. Any path
// that crossed its place can then follow that arc instead. False proves nothing.
[[nodiscard]] bool has_bypass(const Bake& bake, std::span<const Obstacle> obstacles);

}  // namespace redoubt::nav
