// Explains what is wrong with a map, in the coordinates that its file uses.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/games/defense/crowd/lone_walk.hpp"
#include "server/games/defense/level/level.hpp"

namespace redoubt::maps {

struct Finding {
  Error error;
  std::optional<Vec2> at;  // where to look
};

// Why the map cannot be played, given its soldiers' navmesh. Its markers' heights are chosen.
[[nodiscard]] std::vector<Finding> find_faults(const terrain::Map& map, const nav::Mesh& foot);

// Finds flaws that would spoil a match. The map has the level's spawns, with one walk from each.
[[nodiscard]] std::vector<Finding> find_weaknesses(const terrain::Map& map,
                                                   const defense::Level& level,
                                                   std::span<const defense::Walk> walks);

}  // namespace redoubt::maps
