#include "server/nav/voxels.hpp"

#include <cmath>
#include <utility>

namespace redoubt::nav {
namespace {

// A box this far above a floor still bars it. Floors themselves are at least 2 m apart.
constexpr float kHeadroomM = 1.5F;

std::pair<int, int> voxel_range(float from_m, float to_m) {
  const auto within_tile = [](float voxels) {
    return static_cast<int>(std::clamp(voxels, 0.0F, float{kTileVoxels}));
  };
  return {within_tile(std::floor(from_m / kVoxelM)), within_tile(std::ceil(to_m / kVoxelM))};
}

}  // namespace

Box padded(const Box& box, const Agent& agent) {
  const float radius = agent.radius_m();
  return {box.min - Vec3{radius, kHeadroomM, radius}, box.max + Vec3{radius, 0, radius}};
}

VoxelBytes carved_areas(const Layer& layer, std::span<const Obstacle> obstacles,
                        const Agent& agent) {
  VoxelBytes areas = layer.areas;
  const float reach_m = (kPartitionM / 2) + agent.radius_m();
  const Vec2 centre = flat(layer.corner) + Vec2{kPartitionM / 2, kPartitionM / 2};
  for (const Obstacle& obstacle : obstacles) {
    const Vec2 nearest = flat(glm::clamp(at_height(centre, 0), obstacle.box.min, obstacle.box.max));
    if (std::max(std::abs(nearest.x - centre.x), std::abs(nearest.z - centre.z)) > reach_m)
      continue;
    const Box box = padded(obstacle.box, agent);
    const auto [x_begin, x_end] =
        voxel_range(box.min.x - layer.corner.x, box.max.x - layer.corner.x);

    const auto [z_begin, z_end] =
        voxel_range(box.min.z - layer.corner.z, box.max.z - layer.corner.z);
    for (int z = z_begin; z < z_end; ++z) {
      for (int voxel = (z * kTileVoxels) + x_begin; voxel < (z * kTileVoxels) + x_end; ++voxel) {
        const float y = layer.height_of(voxel);
        if (y < box.min.y || y > box.max.y) continue;
        areas[voxel] = std::min(areas[voxel], obstacle.rubble ? kRubble : kSolid);
      }
    }
  }
  return areas;
}

}  // namespace redoubt::nav
