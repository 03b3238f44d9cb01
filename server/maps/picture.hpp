// A map from above: its navmesh, no-build areas, partitions, base, spawns, routes and faults.
#pragma once

#include <span>
#include <string>

#include "server/maps/findings.hpp"

namespace redoubt::maps {

// The bytes of a PNG file, 1,024 to 2,048 pixels on its longer side, with x to the right and z
// down. The map need not be playable.
[[nodiscard]] Result<std::string> draw_map(const terrain::Map& map, const nav::Mesh& foot,
                                           std::span<const defense::Walk> routes,
                                           std::span<const Finding> findings);

}  // namespace redoubt::maps
