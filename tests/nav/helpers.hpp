// What the navigation tests share.
#pragma once

#include <gtest/gtest.h>

#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"
#include "tests/support/terrains.hpp"

namespace redoubt::nav {

inline std::shared_ptr<const Bake> baked(const terrain::Terrain& terrain,
                                         const Agent& agent = kOnFoot) {
  SerialFork fork;
  return bake(terrain, agent, fork).value();
}

inline Place random_place(const Mesh& mesh, std::span<const PolygonRef> among, Random& random) {
  const PolygonRef ref = among[random.below(static_cast<std::uint32_t>(among.size()))];
  const Polygon& polygon = mesh.polygon(ref);
  return {ref,
          polygon.centre + (polygon.corners[random.below(polygon.corner_count)] - polygon.centre) *
                               random.between(0, 0.95F)};
}

// For the middle of every voxel of the lowest floor, whether it can be reached from the source.
inline std::vector<bool> reachable_voxels(const Mesh& mesh, PolygonRef source) {
  Flood flood;
  flood.clear(mesh);
  flood.spread(mesh, source);
  std::vector<bool> reachable;
  for (int z = 0; z < mesh.grid().rows * kTileVoxels; ++z) {
    for (int x = 0; x < mesh.grid().columns * kTileVoxels; ++x) {
      const std::vector<Place> floors = floors_at(
          mesh, Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(z) + 0.5F} * kVoxelM);
      reachable.push_back(!floors.empty() && flood.reached(mesh, floors.front().ref));
    }
  }
  return reachable;
}

}  // namespace redoubt::nav
