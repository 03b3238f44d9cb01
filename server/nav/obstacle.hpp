// What is carved out of a navmesh during play.
#pragma once

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::nav {

struct Obstacle {
  EntityId id = kNoEntity;
  Box box;
  // Routes go round rubble where they can and through it where they must, so it never seals a way.
  bool rubble = false;

  friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

}  // namespace redoubt::nav
