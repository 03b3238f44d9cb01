// The loops that move a block of soldiers, compiled for several instruction sets and chosen at run
// time. A lane is a soldier, and does the same sums in the same order at any width, so the state
// hash does not depend on the processor.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/games/defense/crowd/crowd.hpp"
#include "server/games/defense/crowd/steering.hpp"
#include "server/nav/field.hpp"

namespace redoubt::defense {

// Scratch columns for moving one SoldierBlock, by its rows.
struct Strides {
  // A little longer than a block, so that the columns do not compete for the same cache sets.
  template <class T>
  using Column = std::array<T, SoldierBlock::kMaxRows + Crowd::kMaxLanes>;

  alignas(64) Column<float> first_x, first_z, last_x, last_z, anchor_x, anchor_z;
  Column<float> max_corner_radius_m;
  Column<float> push_x, push_z, crowding;
  Column<float> kind_speed_mps, speed_share, way_x, way_z;
  Column<float> to_x, to_z;
  Column<std::uint32_t> cell;
  Column<std::uint32_t> exception_rows;

  void set_heading(std::size_t row, const nav::Heading& heading) {
    first_x[row] = heading.exit.first.x;
    first_z[row] = heading.exit.first.z;
    last_x[row] = heading.exit.last.x;
    last_z[row] = heading.exit.last.z;
    anchor_x[row] = heading.anchor.x;
    anchor_z[row] = heading.anchor.z;
    max_corner_radius_m[row] = max_corner_radius_at(heading);
  }
};

// Copies each soldier's Jostle, and notes whether it has any.
void look_up_jostles(const SoldierBlock& soldiers, const Crowd& crowd, Strides& strides);

// Copies each soldier's kind's speed, and sets its speed_share to one.
void look_up_speeds(const SoldierBlock& soldiers, std::span<const float> kind_speeds_mps,
                    Strides& strides);

// Rows that the caller must handle individually. Valid until the next kernel is called.
using Exceptions = std::span<const std::uint32_t>;

// Copies each soldier's heading. `headings` are those of the partition's tile. A soldier that is
// lost, or has no route, is an exception.
[[nodiscard]] Exceptions look_up_headings(const SoldierBlock& soldiers,
                                          std::span<const nav::Heading> headings, Strides& strides);

// Lowers the speed_share of those inside the circle to no more than `share`.
void slow_down(Points points, Vec2 centre, float radius_m, float share, Strides& strides);

// Sets the height of each soldier that is not lost.
void follow_ground(const SoldierBlock& soldiers, const nav::Tile& tile, Strides& strides);

// Sets each soldier's way_through its exit.
void choose_ways(const SoldierBlock& soldiers, Strides& strides);

// Sets each soldier's next_velocity.
void accelerate(const SoldierBlock& soldiers, Tick tick, const Strides& strides);

// Sets where each soldier's velocity would take it in a tick.
void plan_steps(const SoldierBlock& soldiers, Strides& strides);

// Moves each soldier whose step stays inside its polygon. The others are exceptions.
[[nodiscard]] Exceptions step_within_polygons(const SoldierBlock& soldiers, const nav::Tile& tile,
                                              Strides& strides);

}  // namespace redoubt::defense
