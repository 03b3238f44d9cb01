// A safety net after the solver: whatever pushes a body, its centre stays on the map, above the
// ground, on its own side of the mesh, and out of blocks and fixtures.
#pragma once

#include "server/physics/scenery.hpp"

namespace redoubt::physics {

struct Motion {
  Vec3 position;
  Vec3 velocity;

  friend bool operator==(const Motion&, const Motion&) = default;
};

// Corrects a move that began at `from`, for a body that holds a sphere of radius core_m.
[[nodiscard]] Motion confine(const Statics& statics, Vec3 from, Motion motion, float core_m);

}  // namespace redoubt::physics
