// The horde's inner loops, compiled for several instruction sets and chosen at run time. All of
// them give the results of stride.hpp exactly, so the state hash does not depend on the processor.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/game/march/crowd.hpp"
#include "server/nav/field.hpp"

namespace redoubt::game {

// The working columns of one troop's move, by row.
struct Strides {
  std::vector<float> way_x, way_z, speed_mps;
  std::vector<std::int32_t> push_x, push_z, from_ahead;
  std::vector<float> to_x, to_z;
  // Rows for the caller to look at one by one.
  std::vector<std::uint32_t> exceptions;

  void resize(std::size_t rows);
};

// Crowd::cell_of, for each point.
void find_cells(Vec2 corner, std::span<const float> x, std::span<const float> z,
                std::int32_t* cells);

// Lists the rows within `margin_m` of the border of the partition with this corner.
void find_near_border(const Troop& troop, Vec2 corner, float margin_m,
                      std::vector<std::uint32_t>& rows);

// Sets each soldier's way and speed. `headings` are those of the troop's tile. A soldier that is
// lost, or has no route, is an exception, and is given no way.
void find_ways(const Troop& troop, std::span<const nav::Heading> headings,
               std::span<const float> kind_speeds_mps, Strides& strides);

// Sums each soldier's Jostle.
void jostle(const Troop& troop, const Crowd& crowd, Strides& strides);

// Sets each soldier's next_velocity, and where that would take it in a tick.
void accelerate(Troop& troop, Strides& strides);

// Moves each soldier whose step stays inside its polygon. The others are exceptions.
void step_within_polygons(Troop& troop, const nav::Tile& tile, Strides& strides);

}  // namespace redoubt::game
