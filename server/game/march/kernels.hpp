// The horde's inner loops, compiled for several instruction sets and chosen at run time. A lane is
// a soldier, and does the same sums in the same order at any width, so the state hash does not
// depend on the processor.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "server/game/march/crowd.hpp"
#include "server/nav/field.hpp"

namespace redoubt::game {

// Scratch columns keep their largest size, so they are never filled twice.
void grow_to(std::size_t rows, auto&... columns) {
  ((columns.size() < rows ? columns.resize(rows) : void()), ...);
}

// The working columns of one troop's move, by row.
struct Strides {
  std::vector<float> aim_x, aim_z, kind_speed_mps;
  std::vector<float> push_x, push_z, crowding;
  std::vector<float> to_x, to_z;
  // Rows for the caller to look at one by one.
  std::vector<std::uint32_t> exceptions;

  void make_room(std::size_t rows) {
    grow_to(rows, aim_x, aim_z, kind_speed_mps, push_x, push_z, crowding, to_x, to_z);
  }
};

// A stretch of one axis, cut into equal slices. The first and last run on for ever.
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

// The rows, in order, on that side of the square. They last until this thread's next call.
[[nodiscard]] std::span<const std::uint32_t> find_rows(const Troop& troop, Side side, Vec2 centre,
                                                       float half_side_m);

// Sets each soldier's height, aim and kind's speed. `headings` are those of the troop's tile. A
// soldier that is lost, or has no route, is an exception, and is given no aim.
void find_aims(Troop& troop, const nav::Tile& tile, std::span<const nav::Heading> headings,
               std::span<const float> kind_speeds_mps, Strides& strides);

// Sums each soldier's Jostle.
void jostle(Crowd& crowd, std::size_t rows, Strides& strides);

// Sets each soldier's next_velocity.
void accelerate(Troop& troop, Tick tick, const Strides& strides);

// Sets where each soldier's velocity would take it in a tick.
void plan_steps(const Troop& troop, Strides& strides);

// Moves each soldier whose step stays inside its polygon. The others are exceptions.
void step_within_polygons(Troop& troop, const nav::Tile& tile, Strides& strides);

}  // namespace redoubt::game
