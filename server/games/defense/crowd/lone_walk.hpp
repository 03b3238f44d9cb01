// One soldier's walk across an empty map, with the horde's own field and steering.
#pragma once

#include <vector>

#include "server/nav/field.hpp"

namespace redoubt::defense {

struct Walk {
  bool arrived = false;
  float length_m = 0;
  std::vector<Vec2> points;    // from the start to where it ended, under a metre apart
  std::vector<float> heights;  // of each
};

// Gives up if there is no route, or if the walk takes far longer than the field predicted.
[[nodiscard]] Walk walk_alone(const nav::Mesh& mesh, const nav::Field& field, nav::Place start,
                              nav::Place goal, float speed_mps);

}  // namespace redoubt::defense
