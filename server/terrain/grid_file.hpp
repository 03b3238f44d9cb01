// Reads Moving AI grids (.map) as flat ground with a block wherever a cell is not walkable.
#pragma once

#include <string_view>

#include "server/terrain/terrain.hpp"
#include "shared/core/grid.hpp"
#include "shared/core/result.hpp"

namespace redoubt::terrain {

inline constexpr int kMaxGridSide = static_cast<int>(kMaxSideM / kCellM);
inline constexpr float kGridWallHeightM = 4;

// The cell at (column, row) is the build cell {column, row}. Blocks never overlap.
[[nodiscard]] Result<Terrain> parse_grid(std::string_view text, std::string_view source);

}  // namespace redoubt::terrain
