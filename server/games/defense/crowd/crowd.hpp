// The soldiers in and around one partition, sorted by the cells of a grid, so that a soldier's
// neighbours are three short runs however many there are. It is scratch space: the partition itself
// is never sorted.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/games/defense/horde.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::defense {

// Scratch columns keep their largest size, so they are never filled twice.
void grow_to(std::size_t rows, auto&... columns) {
  ((columns.size() < rows ? columns.resize(rows) : void()), ...);
}

// A range on one axis, cut into equal slices. The first and last extend to infinity.
struct Slicing {
  float start_m = 0;
  float per_m = 1;
  int count = 1;

  static Slicing covering(float start_m, float span_m, int count) {
    return {start_m, static_cast<float>(count) / span_m, count};
  }

  [[nodiscard]] int of(float at) const {
    return std::clamp(static_cast<int>((at - start_m) * per_m), 0, count - 1);
  }
};

// Cells are numbered along x first, with `stride` numbers to a strip.
struct CellGrid {
  Slicing columns;  // of x
  Slicing strips;   // of z
  int stride = columns.count;

  [[nodiscard]] std::uint32_t cell_at(Vec2 point) const {
    return (strips.of(point.z) * stride) + columns.of(point.x);
  }
};

struct Crowd {
  // Each strip starts at a multiple of this, so a kernel may write whole vectors past a strip's
  // end.
  static constexpr std::size_t kMaxLanes = 16;

  // The soldiers stand in a square of that side, which is at least a partition's.
  void sort(Vec2 corner, const PartitionSoldiers& soldiers, std::span<const Vec3> halo_soldiers,
            float side_m = kPartitionM);

  // The first place of that cell. One column past the last, it is the end of the strip.
  [[nodiscard]] std::uint32_t start_of(int strip, int column) const {
    return starts_[(strip * grid.stride) + column];
  }

  [[nodiscard]] std::size_t size_of(int strip) const {
    return start_of(strip, grid.columns.count) - start_of(strip, 0);
  }

  // Whether one floor can lie over another. If not, heights are ignored.
  bool has_floors = true;
  CellGrid grid;          // its strips are at least kPersonalSpaceM wide
  int reach_columns = 1;  // a neighbour is at most this many columns away
  std::vector<float> x, y, z;
  std::vector<float> push_x, push_z, crowding;  // a Jostle for each place
  std::vector<std::uint32_t> places;            // by row of the partition

 private:
  void choose_grid(Vec2 corner, float side_m, std::size_t soldiers);

  std::vector<std::uint32_t> starts_;  // by cell
};

}  // namespace redoubt::defense
