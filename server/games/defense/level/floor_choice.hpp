// Infers which floor of a map its author intended the match to be played on.
#pragma once

#include <optional>
#include <vector>

#include "server/nav/mesh.hpp"
#include "server/terrain/map.hpp"
#include "shared/core/result.hpp"

namespace redoubt::defense {

// How far from the ground a point with a y may be.
inline constexpr float kSnapReachM = 2.5F;

// The place that a marker names, if it has a y and is walkable.
[[nodiscard]] std::optional<nav::Place> floor_of(const nav::Mesh& mesh,
                                                 const terrain::Marker& marker);

// For a map with no markers: the island to put them on, or nothing if the largest will do. Fails if
// two floors are equally likely.
[[nodiscard]] Result<std::optional<std::vector<nav::PolygonRef>>> choose_island(
    const terrain::Map& map, const nav::Mesh& foot);

// Gives a y to each marker that has none and is over walkable ground. Fails if two floors are
// equally likely.
[[nodiscard]] Result<> choose_marker_heights(terrain::Map& map, const nav::Mesh& foot);

}  // namespace redoubt::defense
