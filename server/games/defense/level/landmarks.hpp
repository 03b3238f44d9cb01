// Chooses a base and spawns for a bare terrain file, which names none.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/nav/mesh.hpp"

namespace redoubt::defense {

struct Landmarks {
  Vec3 base{};
  std::vector<Vec3> spawns;
};

// The base goes in the middle of the island, and up to three spawns far from each other, about half
// a minute's march from it. Nothing if the island is too small for a match.
[[nodiscard]] std::optional<Landmarks> choose_landmarks(const nav::Mesh& mesh,
                                                        std::span<const nav::PolygonRef> island);

}  // namespace redoubt::defense
