// The soldiers in and around one partition, sorted by cell so that neighbours are side by side.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/game/horde.hpp"
#include "server/game/march/stride.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::game {

// It is scratch space, made again for each partition in each tick. The troop itself is never
// sorted.
struct Crowd {
  // A cell is as wide as a soldier's reach both ways, so its neighbours are in two cells of two
  // lines.
  static constexpr float kCellSideM = (2 * kPersonalSpaceM) + 0.02F;
  static constexpr int kSide = 22;
  // Each line of cells ends in this many places that are far from everyone, so a kernel may read a
  // whole vector past any range.
  static constexpr int kPadding = 8;
  static constexpr std::uint32_t kStranger = UINT32_MAX;

  void fill(Vec2 partition_corner, const Troop& troop, std::span<const Vec3> strangers);

  // Cells are counted from a little outside the partition's corner.
  [[nodiscard]] static int index_along(float from_corner_m) {
    return std::clamp(static_cast<int>((from_corner_m + kCellSideM) * (1 / kCellSideM)), 0,
                      kSide - 1);
  }

  [[nodiscard]] int cell_of(Vec2 point) const {
    return (index_along(point.z - corner.z) * kStride) + index_along(point.x - corner.x);
  }

  // Visits the troop's rows in the cells that the square touches.
  template <class Visit>
  void for_each_row_near(Vec2 centre, float reach_m, Visit visit) const {
    const int low = cell_of(centre - Vec2{reach_m, reach_m});
    const int high = cell_of(centre + Vec2{reach_m, reach_m});
    const int width = (high % kStride) - (low % kStride) + 1;
    for (int cell = low; cell <= high; cell += kStride) {
      for (std::uint32_t i = first[cell]; i < first[cell + width]; ++i) {
        if (rows[i] != kStranger) visit(rows[i]);
      }
    }
  }

  static constexpr int kStride = kSide + 1;  // the last cell of a line is its padding

  Vec2 corner;
  std::array<std::uint32_t, (kSide * kStride) + 2> first{};  // by cell: where its soldiers start
  std::vector<float> x, y, z;
  std::vector<std::uint32_t> rows;  // in the troop
  std::vector<std::int32_t> cells;  // by row
};

}  // namespace redoubt::game
