// Measures how steep ground is.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "server/terrain/terrain.hpp"

namespace redoubt::terrain {

// The slope of every triangle, from the gentlest to the steepest.
inline std::vector<float> slopes_degrees(const HeightGrid& ground) {
  std::vector<float> slopes;
  for (int row = 1; row < ground.rows; ++row) {
    for (int column = 1; column < ground.columns; ++column) {
      const float first = ground.corner(column - 1, row - 1).y;
      const float last = ground.corner(column, row).y;
      for (const Vec3 middle : {ground.corner(column, row - 1), ground.corner(column - 1, row)}) {
        const float rise = length({middle.y - first, last - middle.y});
        slopes.push_back(std::atan(rise / ground.spacing_m) * 180 / std::numbers::pi_v<float>);
      }
    }
  }
  std::ranges::sort(slopes);
  return slopes;
}

}  // namespace redoubt::terrain
