// The horde's inner loops, compiled for several instruction sets and chosen at run time. A lane is
// a soldier, and does the same sums in the same order at any width, so the state hash does not
// depend on the processor.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "server/games/defense/crowd/crowd.hpp"
#include "server/nav/field.hpp"

namespace redoubt::defense {

// Scratch columns keep their largest size, so they are never filled twice.
void grow_to(std::size_t rows, auto&... columns) {
  ((columns.size() < rows ? columns.resize(rows) : void()), ...);
}

// Scratch columns for moving one partition, by row.
struct Strides {
  std::vector<float> first_x, first_z, last_x, last_z, anchor_x, anchor_z;
  std::vector<float> push_x, push_z, crowding;
  std::vector<float> kind_speed_mps, way_x, way_z;
  std::vector<float> to_x, to_z;
  std::vector<std::uint32_t> voxel_x, voxel_z;
  // Rows that the caller must handle individually.
  std::vector<std::uint32_t> exceptions;

  void make_room(std::size_t rows) {
    if (rows <= to_x.size()) return;
    grow_to(rows, first_x, first_z, last_x, last_z, anchor_x, anchor_z, push_x, push_z, crowding,
            kind_speed_mps, way_x, way_z, to_x, to_z, voxel_x, voxel_z);
  }

  void set_heading(std::size_t row, const nav::Heading& heading) {
    first_x[row] = heading.exit.first.x;
    first_z[row] = heading.exit.first.z;
    last_x[row] = heading.exit.last.x;
    last_z[row] = heading.exit.last.z;
    anchor_x[row] = heading.anchor.x;
    anchor_z[row] = heading.anchor.z;
  }
};

// A range on one axis, cut into equal slices. The first and last extend to infinity.
struct Slicing {
  float start_m = 0;
  float span_m = 1;
  int count = 1;

  [[nodiscard]] float per_m() const { return static_cast<float>(count) / span_m; }
  [[nodiscard]] std::uint32_t of(float at) const {
    return std::clamp(static_cast<int>((at - start_m) * per_m()), 0, count - 1);
  }
};

// Slicing::of, for each number.
void find_slices(std::span<const float> at, Slicing slicing, std::uint32_t* slices);

enum class Side : std::uint8_t { inside, outside };

// Returns, in order, the rows inside or outside the square. Valid until this thread's next call.
[[nodiscard]] std::span<const std::uint32_t> find_rows(const PartitionSoldiers& soldiers, Side side,
                                                       Vec2 centre, float half_side_m);

// Prefetches the memory that moving a small partition will touch. With hundreds of matches on a
// core it is evicted between ticks, and the cache misses cost more than the move.
void prefetch_columns(const PartitionSoldiers& soldiers);
// Call it a little later than prefetch_columns(), since it reads a column.
void prefetch_polygons(const PartitionSoldiers& soldiers, const nav::Tile& tile);

// Copies each soldier's heading and its kind's speed. `headings` are those of the partition's tile.
// A soldier that is lost, or has no route, is an exception, and is given no heading.
void look_up_headings(const PartitionSoldiers& soldiers, std::span<const nav::Heading> headings,
                      std::span<const float> kind_speeds_mps, Strides& strides);

// Sets the height of each soldier that is not lost.
void follow_ground(PartitionSoldiers& soldiers, const nav::Tile& tile, Strides& strides);

// Sums each soldier's Jostle, and notes whether it has any.
void jostle(PartitionSoldiers& soldiers, Crowd& crowd, Strides& strides);

// Sets each soldier's way_through its exit.
void choose_ways(const PartitionSoldiers& soldiers, Strides& strides);

// Sets each soldier's next_velocity.
void accelerate(PartitionSoldiers& soldiers, Tick tick, const Strides& strides);

// Sets where each soldier's velocity would take it in a tick.
void plan_steps(const PartitionSoldiers& soldiers, Strides& strides);

// Moves each soldier whose step stays inside its polygon. The others are exceptions.
void step_within_polygons(PartitionSoldiers& soldiers, const nav::Tile& tile, Strides& strides);

}  // namespace redoubt::defense
