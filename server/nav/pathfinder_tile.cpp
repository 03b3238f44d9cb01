#include "server/nav/pathfinder_tile.hpp"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <memory>

namespace redoubt::nav {
namespace {

constexpr int kLeastIslandVoxels = 64;
constexpr int kLeastRegionVoxels = 400;  // a smaller region is merged into a neighbour
constexpr float kOutlineErrorVoxels = 1.3F;
constexpr float kHeightSampleM = 6;
constexpr float kHeightErrorM = 0.8F;
// Detour links the edges of two tiles whose heights differ by up to twice this. Long edges may
// follow a hill differently, but a floor must not be linked to the one overhead.
constexpr float kSeamClimbM = 0.45F * kClearanceVoxels * kVoxelHeightM;

template <auto Free, class Part>
auto owned(Part* part) {
  if (part == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Part, decltype(Free)>(part, Free);
}

}  // namespace

std::optional<std::vector<std::uint8_t>> build_detour_tile(const Voxelizer& voxelizer,
                                                           const Agent& agent, PartitionGrid grid,
                                                           PartitionId tile) {
  rcContext context(false);
  rcCompactHeightfield floors;
  const auto outlines = owned<rcFreeContourSet>(rcAllocContourSet());
  const auto mesh = owned<rcFreePolyMesh>(rcAllocPolyMesh());
  const auto heights = owned<rcFreePolyMeshDetail>(rcAllocPolyMeshDetail());
  const bool built =
      voxelizer.find_floors(tile, floors) && rcBuildDistanceField(&context, floors) &&
      rcBuildRegions(&context, floors, kBorderVoxels, kLeastIslandVoxels, kLeastRegionVoxels) &&
      rcBuildContours(&context, floors, kOutlineErrorVoxels, 0, *outlines) &&
      (outlines->nconts == 0 ||
       (rcBuildPolyMesh(&context, *outlines, DT_VERTS_PER_POLYGON, *mesh) &&
        rcBuildPolyMeshDetail(&context, *mesh, floors, kHeightSampleM, kHeightErrorM, *heights)));
  if (!built || mesh->npolys > kMaxTilePolygons) return std::nullopt;
  if (mesh->npolys == 0) return std::vector<std::uint8_t>();

  dtNavMeshCreateParams params{.verts = mesh->verts,
                               .vertCount = mesh->nverts,
                               .polys = mesh->polys,
                               .polyFlags = mesh->flags,
                               .polyAreas = mesh->areas,
                               .polyCount = mesh->npolys,
                               .nvp = mesh->nvp,
                               .detailMeshes = heights->meshes,
                               .detailVerts = heights->verts,
                               .detailVertsCount = heights->nverts,
                               .detailTris = heights->tris,
                               .detailTriCount = heights->ntris,
                               .tileX = grid.column_of(tile),
                               .tileY = grid.row_of(tile),
                               .walkableHeight = kClearanceVoxels * kVoxelHeightM,
                               .walkableRadius = agent.radius_m(),
                               .walkableClimb = kSeamClimbM,
                               .cs = kVoxelM,
                               .ch = kVoxelHeightM,
                               .buildBvTree = true};
  rcVcopy(params.bmin, mesh->bmin);
  rcVcopy(params.bmax, mesh->bmax);
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&params, &data, &size)) return std::nullopt;
  const auto bytes = owned<dtFree>(data);
  return std::vector<std::uint8_t>(data, data + size);
}

}  // namespace redoubt::nav
