#include "server/nav/voxelize.hpp"

#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace redoubt::nav {
namespace {

constexpr float kBorderM = kBorderVoxels * kVoxelM;

static_assert(kSolid == RC_NULL_AREA && kOpen == RC_WALKABLE_AREA);

class Rasterizer {
 public:
  Rasterizer(rcContext& context, rcHeightfield& field, const Agent& agent)
      : context_(context),
        field_(field),
        climb_voxels_(agent.climb_voxels),
        min_normal_y_(std::cos(glm::radians(agent.max_slope_degrees))) {}

  void add(Vec3 a, Vec3 b, Vec3 c) const {
    const Vec3 normal = glm::cross(b - a, c - a);
    const bool walkable = normal.y > min_normal_y_ * glm::length(normal);
    rcRasterizeTriangle(&context_, &a.x, &b.x, &c.x, walkable ? kOpen : kSolid, field_,
                        climb_voxels_);
  }

  void add(const terrain::HeightGrid& ground, const Box& bounds) const {
    const auto cell = [&](float metres, int corners) {
      return std::clamp(static_cast<int>(metres / ground.spacing_m), 0, corners - 2);
    };
    for (int row = cell(bounds.min.z, ground.rows); row <= cell(bounds.max.z, ground.rows); ++row) {
      const int last = cell(bounds.max.x, ground.columns);
      for (int column = cell(bounds.min.x, ground.columns); column <= last; ++column) {
        const Vec3 near = ground.corner(column, row);
        const Vec3 far = ground.corner(column + 1, row + 1);
        add(near, ground.corner(column, row + 1), far);
        add(near, far, ground.corner(column + 1, row));
      }
    }
  }

 private:
  rcContext& context_;
  rcHeightfield& field_;
  int climb_voxels_;
  float min_normal_y_;
};

void mark_solid(rcContext& context, rcCompactHeightfield& field, Box box) {
  // Recast marks every voxel that the box touches, even by its surface.
  const Vec3 sliver{0.01F, 0, 0.01F};
  box = {box.min + sliver, box.max - sliver};
  const bool before_field = box.max.x < field.bmin[0] || box.max.z < field.bmin[2];
  if (!before_field) rcMarkBoxArea(&context, &box.min.x, &box.max.x, kSolid, field);
}

void mark_outside_solid(rcContext& context, rcCompactHeightfield& field, Vec2 size_m) {
  const Vec3 far = Vec3{terrain::kMaxSideM} * 2.0F;
  mark_solid(context, field, {-far, {0, far.y, far.z}});
  mark_solid(context, field, {-far, {far.x, far.y, 0}});
  mark_solid(context, field, {{size_m.x, -far.y, -far.z}, far});
  mark_solid(context, field, {{-far.x, -far.y, size_m.z}, far});
}

// A walker on the very edge of a floor may round into the next voxel, which needs a height too.
void spread_heights(Layer& layer) {
  for (int voxel = 0; voxel < kTileVoxels * kTileVoxels; ++voxel) {
    if (layer.areas[voxel] != kSolid) continue;
    const int x = voxel % kTileVoxels;
    const int z = voxel / kTileVoxels;
    for (int nz = std::max(z - 1, 0); nz <= std::min(z + 1, kTileVoxels - 1); ++nz) {
      for (int nx = std::max(x - 1, 0); nx <= std::min(x + 1, kTileVoxels - 1); ++nx) {
        const int neighbour = (nz * kTileVoxels) + nx;
        if (layer.areas[neighbour] != kSolid) layer.heights[voxel] = layer.heights[neighbour];
      }
    }
  }
}

Layer copy_layer(const rcHeightfieldLayer& source) {
  // Recast rounds surfaces up to the next voxel, so the true height is half a voxel lower on
  // average.
  Layer layer{{source.bmin[0], source.bmin[1] - (kVoxelHeightM / 2), source.bmin[2]}};
  std::copy_n(source.heights, layer.heights.size(), layer.heights.begin());
  std::copy_n(source.areas, layer.areas.size(), layer.areas.begin());
  std::copy_n(source.cons, layer.steps.size(), layer.steps.begin());
  spread_heights(layer);
  return layer;
}

}  // namespace

Voxelizer::Voxelizer(const terrain::Terrain& terrain, const Agent& agent)
    : terrain_(terrain),
      agent_(agent),
      grid_(PartitionGrid::covering(terrain.size_m)),
      nearby_(grid_.count()) {
  const auto include_height = [this](float y) {
    lowest_m_ = std::min(lowest_m_, y);
    highest_m_ = std::max(highest_m_, y);
  };
  for (const float y : terrain.ground.heights_m) include_height(y);
  for (const Vec3& vertex : terrain.mesh.vertices) include_height(vertex.y);

  const auto file_under = [this](const Box& box, auto list, auto item) {
    const Vec2 border{kBorderM, kBorderM};
    grid_.for_each_touching(flat(box.min) - border, flat(box.max) + border,
                            [&](PartitionId tile) { (nearby_[tile].*list).push_back(item); });
  };
  const auto bounds_of = [&](std::uint32_t triangle) {
    const auto& [a, b, c] = terrain.mesh.triangles[triangle];
    const std::vector<Vec3>& at = terrain.mesh.vertices;
    return Box{glm::min(glm::min(at[a], at[b]), at[c]), glm::max(glm::max(at[a], at[b]), at[c])};
  };
  for (std::uint32_t i = 0; i < terrain.mesh.triangles.size(); ++i) {
    file_under(bounds_of(i), &Nearby::triangles, i);
  }
  for (std::uint32_t solid = 0; solid < terrain.mesh.solids.size(); ++solid) {
    for (const std::uint32_t triangle : terrain.mesh.solids[solid].triangles) {
      file_under(bounds_of(triangle), &Nearby::solid_faces, SolidFace{solid, triangle});
    }
  }
  for (std::uint32_t i = 0; i < terrain.blocks.size(); ++i) {
    file_under(terrain.blocks[i], &Nearby::blocks, i);
  }
}

bool Voxelizer::find_floors(PartitionId tile, rcCompactHeightfield& floors) const {
  constexpr int kSide = kTileVoxels + (2 * kBorderVoxels);
  const Vec2 corner = grid_.corner_of(tile) - Vec2{kBorderM, kBorderM};
  const Box bounds{at_height(corner, lowest_m_ - 0.9F),
                   at_height(corner + Vec2{kSide, kSide} * kVoxelM, highest_m_ + 1)};
  rcContext context(false);

  rcHeightfield solid;
  if (!rcCreateHeightfield(&context, solid, kSide, kSide, &bounds.min.x, &bounds.max.x, kVoxelM,
                           kVoxelHeightM)) {
    return false;
  }
  const Rasterizer rasterizer(context, solid, agent_);
  if (!terrain_.ground.empty()) rasterizer.add(terrain_.ground, bounds);
  for (const std::uint32_t triangle : nearby_[tile].triangles) {
    const auto& [a, b, c] = terrain_.mesh.triangles[triangle];
    rasterizer.add(terrain_.mesh.vertices[a], terrain_.mesh.vertices[b], terrain_.mesh.vertices[c]);
  }
  rcFilterLowHangingWalkableObstacles(&context, agent_.climb_voxels, solid);
  rcFilterLedgeSpans(&context, kClearanceVoxels, agent_.climb_voxels, solid);
  rcFilterWalkableLowHeightSpans(&context, kClearanceVoxels, solid);

  if (!rcBuildCompactHeightfield(&context, kClearanceVoxels, agent_.climb_voxels, solid, floors)) {
    return false;
  }
  mark_outside_solid(context, floors, terrain_.size_m);
  if (!rcErodeWalkableArea(&context, agent_.radius_voxels, floors)) return false;
  remove_floors_inside_solids(floors, terrain_.mesh, nearby_[tile].solid_faces);
  // Padding after erosion keeps a block's corners square, which takes fewer polygons.
  for (const std::uint32_t block : nearby_[tile].blocks) {
    mark_solid(context, floors, padded(terrain_.blocks[block], agent_));
  }
  return true;
}

std::optional<std::vector<Layer>> Voxelizer::layers_of(PartitionId tile) const {
  rcCompactHeightfield floors;
  if (!find_floors(tile, floors)) return std::nullopt;
  rcContext context(false);
  rcHeightfieldLayerSet set;
  if (!rcBuildHeightfieldLayers(&context, floors, kBorderVoxels, kClearanceVoxels, set))
    return std::nullopt;
  std::vector<Layer> layers;
  layers.reserve(set.nlayers);
  for (int i = 0; i < set.nlayers; ++i) layers.push_back(copy_layer(set.layers[i]));
  return layers;
}

}  // namespace redoubt::nav
