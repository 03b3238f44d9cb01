// Bridges, ramps and platforms, as triangles.
#pragma once

#include "server/terrain/terrain.hpp"

namespace redoubt::terrain {

inline constexpr float kDeckThicknessM = 0.8F;
inline constexpr float kParapetWidthM = 0.5F;

struct Deck {
  Vec3 from{};  // the middles of the floor's two ends, which differ in x or z
  Vec3 to{};
  float width_m = 2;    // of the floor
  float arch_m = 0;     // how far its middle rises above the straight line
  float parapet_m = 0;  // the height of a wall outside each long edge
};

// Appends a closed solid.
void add_deck(Mesh& mesh, const Deck& deck);

}  // namespace redoubt::terrain
