// Heuristics that compare two floors to decide which is the playable level. docs/maps-and-rules.md
// states these rules for map makers.
#pragma once

#include "server/games/defense/level/floor_survey.hpp"

namespace redoubt::defense {

// A plane that the level floats over or rises from, such as water or the bottom of a sky box.
[[nodiscard]] bool is_sea_under(const Floor& floor, const Floor& level);
// A bare surface over the level's walls.
[[nodiscard]] bool is_roof_over(const Floor& floor, const Floor& level);
// A bare plane high over hills, which have no walls to tell a roof by.
[[nodiscard]] bool is_cloud_over(const Floor& floor, const Floor& level);
// A room with no way out to the level around it.
[[nodiscard]] bool is_sealed_in(const Floor& floor, const Floor& level);
// Whether a floor over or under a larger one is just as likely to be the level.
[[nodiscard]] bool is_rival_of(const Floor& floor, const Floor& larger);

}  // namespace redoubt::defense
