// Walks soldiers over a map: from its spawns, or along the routes of a scenario file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/games/defense/crowd/lone_walk.hpp"
#include "server/games/defense/level/level.hpp"
#include "server/terrain/scenario.hpp"

namespace redoubt::maps {

// One walk to the base for each spawn.
[[nodiscard]] std::vector<defense::Walk> walk_from_spawns(const defense::Level& level,
                                                          float speed_mps);

// One walk for each route. One that starts or ends in a blocked cell does not arrive.
[[nodiscard]] std::vector<defense::Walk> walk_scenario(
    const nav::Mesh& mesh, std::span<const terrain::ScenarioRoute> routes, float speed_mps,
    Fork& fork);

// Both give lengths and points in cells.
void print_routes_json(std::span<const terrain::ScenarioRoute> routes,
                       std::span<const defense::Walk> walks);
void print_routes_summary(std::span<const terrain::ScenarioRoute> routes,
                          std::span<const defense::Walk> walks);

}  // namespace redoubt::maps
