// What is carved out of a navmesh during play.
#pragma once

#include <cstdint>
#include <vector>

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

// The plain data from which a Router, its Carver and its Routes can be rebuilt exactly.
struct RouterRecord {
  std::vector<Obstacle> live;
  std::vector<Obstacle> solving;
  std::vector<Obstacle> carved;
  std::uint32_t steps_solved = 0;
};

}  // namespace redoubt::nav
