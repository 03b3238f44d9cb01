#include "server/nav/bypass.hpp"

#include <cmath>
#include <optional>

namespace redoubt::nav {
namespace {

// Looks up voxels anywhere on a map whose tiles have one floor.
class CarvedGround {
 public:
  CarvedGround(const Bake& bake, std::span<const Obstacle> obstacles)
      : bake_(bake), obstacles_(obstacles) {}

  // Nullopt unless the voxel there is walkable.
  std::optional<float> height_at(Vec2 point) {
    const PartitionGrid& grid = bake_.mesh.grid();
    if (!grid.contains(static_cast<int>(std::floor(point.x / kPartitionM)),
                       static_cast<int>(std::floor(point.z / kPartitionM))) ||
        bake_.layers[grid.at(point)].empty()) {
      return std::nullopt;
    }
    const Layer& layer = bake_.layers[grid.at(point)].front();
    if (&layer != carved_) areas_ = carved_areas(layer, obstacles_, bake_.agent);
    carved_ = &layer;
    const int voxel = layer.voxel_at(point);
    return areas_[voxel] == kSolid ? std::nullopt : std::optional(layer.height_of(voxel));
  }

 private:
  const Bake& bake_;
  std::span<const Obstacle> obstacles_;
  const Layer* carved_ = nullptr;
  VoxelBytes areas_{};
};

}  // namespace

Box bypass_bounds(const Obstacle& obstacle, const Agent& agent) {
  const Box box = padded(obstacle.box, agent);
  return {(glm::floor(box.min / kVoxelM) - 1.0F) * kVoxelM,
          (glm::ceil(box.max / kVoxelM) + 1.0F) * kVoxelM};
}

bool has_bypass(const Bake& bake, std::span<const Obstacle> obstacles) {
  const Box bounds = bypass_bounds(obstacles.back(), bake.agent);
  bool has_floors = false;
  bake.mesh.grid().for_each_touching(flat(bounds.min), flat(bounds.max), [&](PartitionId tile) {
    has_floors = has_floors || bake.layers[tile].size() > 1;
  });
  if (has_floors) return false;

  CarvedGround ground(bake, obstacles);
  const float climb_m = (static_cast<float>(bake.agent.climb_voxels) + 0.5F) * kVoxelHeightM;
  const Vec2 steps = (flat(bounds.max - bounds.min) * (1 / kVoxelM)) - Vec2{1, 1};
  Vec2 point = flat(bounds.min) + Vec2{kVoxelM / 2, kVoxelM / 2};
  std::optional<float> last = ground.height_at(point);
  int arcs = 0;
  for (const Vec2 way : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}}) {
    for (int left = static_cast<int>(std::abs(dot(way, steps))); left > 0; --left) {
      point += way * kVoxelM;
      const std::optional<float> next = ground.height_at(point);
      if (next && (!last || std::abs(*next - *last) > climb_m)) ++arcs;
      last = next;
    }
  }
  return arcs <= 1;
}

}  // namespace redoubt::nav
