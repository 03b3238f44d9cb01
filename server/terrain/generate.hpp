// Rolling ground made from a seed. It is the same, bit for bit, on every platform.
#pragma once

#include <cstdint>

#include "server/terrain/terrain.hpp"

namespace redoubt::terrain {

// The defaults give slopes under 15 degrees. Slopes grow with relief_m / feature_m.
struct Landscape {
  Vec2 size_m{160, 160};  // rounded up to whole 2 m cells; at most kMaxSideM
  std::uint64_t seed = 1;
  float relief_m = 8;    // heights lie between zero and this
  float feature_m = 64;  // about the distance from a hilltop to the next valley
};

// Smooth noise in [0, 1), whose largest features are about one unit wide.
[[nodiscard]] double layered_noise(std::uint64_t seed, double u, double v);

// Ground on a 2 m grid. With no relief, it is flat_ground().
[[nodiscard]] Terrain generate_terrain(const Landscape& landscape);

// Ground at height zero, on the coarsest grid that fits the size, rounded up to whole 2 m cells.
[[nodiscard]] Terrain flat_ground(Vec2 size_m);

// A cutting, an embankment, a terrace or a hill: a strip with round ends, at the heights of its
// middle line.
struct Earthwork {
  Vec3 from{};
  Vec3 to{};
  float width_m = 0;
  float bank_m = 1;  // beyond the strip, the ground eases back over this distance
};

// The ground must come from one of the functions above.
void level_ground(Terrain& terrain, const Earthwork& work);

}  // namespace redoubt::terrain
