// A map from above: its navmesh, partitions, base, spawns and routes.
#pragma once

#include <span>
#include <string>

#include "server/game/level.hpp"
#include "server/game/march/lone_walk.hpp"

namespace redoubt::app {

// The bytes of a PNG file, 1,024 to 2,048 pixels on its longer side, with x to the right and z
// down.
[[nodiscard]] Result<std::string> draw_map(const game::Level& level,
                                           std::span<const game::Walk> routes);

}  // namespace redoubt::app
