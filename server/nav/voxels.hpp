// The walkable floors of one tile, as voxels. Polygons are cut from these after every carving.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/nav/obstacle.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::nav {

// A power of two, so that corners are exact in floats and tiles meet without cracks.
inline constexpr float kVoxelM = 0.5F;
inline constexpr float kVoxelHeightM = 0.2F;
inline constexpr int kTileVoxels = static_cast<int>(kPartitionM / kVoxelM);

// The size of the walkers that one navmesh serves.
struct Agent {
  int radius_voxels = 1;
  int climb_voxels = 4;
  float max_slope_degrees = 45;

  [[nodiscard]] constexpr float radius_m() const {
    return static_cast<float>(radius_voxels) * kVoxelM;
  }
};

inline constexpr Agent kOnFoot{1, 4, 45};
inline constexpr Agent kOnWheels{3, 3, 30};

// Recast's area ids.
inline constexpr std::uint8_t kSolid = 0;
inline constexpr std::uint8_t kRubble = 1;
inline constexpr std::uint8_t kOpen = 63;

using VoxelBytes = std::array<std::uint8_t, std::size_t{kTileVoxels} * kTileVoxels>;

// Floors that do not overlap. A bridge and the path under it are in different layers.
struct Layer {
  Vec3 corner{};       // the tile's, at the height that `heights` counts from
  VoxelBytes heights;  // also set one voxel past the edge of a floor
  VoxelBytes areas;
  // For -x, +z, +x and -z: low bits for a step within the layer, high bits for a step out of it.
  VoxelBytes steps;

  [[nodiscard]] float height_of(int voxel) const {
    return corner.y + (static_cast<float>(heights[voxel]) * kVoxelHeightM);
  }

  [[nodiscard]] int voxel_at(Vec2 point) const {
    const auto index = [](float metres) {
      return std::clamp(static_cast<int>(metres * (1 / kVoxelM)), 0, kTileVoxels - 1);
    };
    return (index(point.z - corner.z) * kTileVoxels) + index(point.x - corner.x);
  }

  [[nodiscard]] float height_at(Vec2 point) const { return height_of(voxel_at(point)); }
};

// The ground that an agent's centre must keep out of. Recast does not widen obstacles itself.
[[nodiscard]] Box padded(const Box& box, const Agent& agent);

// The layer's areas with the obstacles marked. Their order does not matter.
[[nodiscard]] VoxelBytes carved_areas(const Layer& layer, std::span<const Obstacle> obstacles,
                                      const Agent& agent);

}  // namespace redoubt::nav
