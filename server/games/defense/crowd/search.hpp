// Finds soldiers by position, with SIMD. As with kernels.hpp, no result depends on the processor.
#pragma once

#include <cstdint>
#include <span>

#include "server/games/defense/crowd/crowd.hpp"

namespace redoubt::defense {

// CellGrid::cell_at, for each point.
void find_cells(Points points, const CellGrid& grid, std::uint32_t* cells);

// Of a square. Its corners are what is outside along both axes.
enum class Area : std::uint8_t { inside, outside, corners };

// Returns, in order, the rows in that area. Valid until this thread's next call.
[[nodiscard]] std::span<const std::uint32_t> find_rows(Points points, Area area, Vec2 centre,
                                                       float half_side_m);

// Sums the Jostle of each soldier in one strip. Strips may be summed in parallel.
void jostle(Crowd& crowd, int strip);

}  // namespace redoubt::defense
