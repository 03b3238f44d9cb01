// Paths between any two points, from a Detour navmesh of bare terrain. Where all head for one goal,
// a Field is far cheaper.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "server/nav/voxels.hpp"
#include "server/terrain/terrain.hpp"
#include "shared/core/fork.hpp"
#include "shared/core/result.hpp"

class dtNavMesh;  // NOLINT(readability-identifier-naming): Detour's

namespace redoubt::nav {

// Immutable, so matches share it. Any thread may call it, and uses a dtNavMeshQuery of its own.
class Pathfinder {
 public:
  // Only one connected area is kept: the one at `near` if that is at least half as large as the
  // largest, and otherwise the largest. `tile_done` is called from any thread. An error has no
  // place.
  [[nodiscard]] static Result<Pathfinder> bake(const terrain::Terrain& terrain, const Agent& agent,
                                               std::optional<Vec3> near, Fork& fork,
                                               const std::function<void()>& tile_done = {});

  // Replaces `corners` with the first few of the way from one point to the other. They end short of
  // a goal that is out of reach, and there are none if either point is far from the navmesh.
  void find_path(Vec3 from, Vec3 to, std::size_t max_corners, std::vector<Vec3>& corners) const;
  // Whether the straight way between the two stays on the navmesh. Each is first moved onto it.
  [[nodiscard]] bool has_straight_path(Vec3 from, Vec3 to) const;
  // The points of a square lattice, on every floor, that are this far from the navmesh's edges.
  [[nodiscard]] std::vector<Vec3> sample(float spacing_m, float clearance_m) const;
  // Pairs of points: the edges of the polygons in the tiles that a rectangle touches.
  [[nodiscard]] std::vector<Vec3> edges_in(Vec2 min, Vec2 max) const;

 private:
  Pathfinder(std::shared_ptr<const dtNavMesh> mesh, PartitionGrid grid)
      : mesh_(std::move(mesh)), grid_(grid) {}

  std::shared_ptr<const dtNavMesh> mesh_;
  PartitionGrid grid_;
};

}  // namespace redoubt::nav
