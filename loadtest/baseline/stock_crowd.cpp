#include "loadtest/baseline/stock_crowd.hpp"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>

#include "shared/core/check.hpp"
#include "shared/core/ids.hpp"

namespace redoubt::baseline {
namespace {

constexpr float kVoxelM = 0.4F;
constexpr float kVoxelHeightM = 0.2F;
constexpr int kTilesPerSide = 20;
// These are in voxels.
constexpr int kTileSide = 64;
constexpr int kBorder = 4;
constexpr int kHeadroom = 9;
constexpr int kClimb = 2;

void voxelize(rcContext& context, int column, int row, std::span<const Vec2> boxes,
              rcCompactHeightfield& open) {
  constexpr int kSide = kTileSide + (2 * kBorder);
  const auto start_m = [](int tile) {
    return static_cast<float>((tile * kTileSide) - kBorder) * kVoxelM;
  };
  const Vec3 min{start_m(column), 0, start_m(row)};
  const Vec3 max = min + Vec3{kSide * kVoxelM, 4, kSide * kVoxelM};
  const Vec3 a{0, 0, 0};
  const Vec3 b{0, 0, kFieldM};
  const Vec3 c{kFieldM, 0, kFieldM};
  const Vec3 d{kFieldM, 0, 0};
  rcHeightfield solid;
  REDOUBT_CHECK(
      rcCreateHeightfield(&context, solid, kSide, kSide, &min.x, &max.x, kVoxelM, kVoxelHeightM));
  REDOUBT_CHECK(rcRasterizeTriangle(&context, &a.x, &b.x, &c.x, RC_WALKABLE_AREA, solid));
  REDOUBT_CHECK(rcRasterizeTriangle(&context, &a.x, &c.x, &d.x, RC_WALKABLE_AREA, solid));
  REDOUBT_CHECK(rcBuildCompactHeightfield(&context, kHeadroom, kClimb, solid, open));
  for (const Vec2 centre : boxes) {
    const Box box{{centre.x - kBoxHalfM, -1, centre.z - kBoxHalfM},
                  {centre.x + kBoxHalfM, 4, centre.z + kBoxHalfM}};
    rcMarkBoxArea(&context, &box.min.x, &box.max.x, RC_NULL_AREA, open);
  }
}

void cut_polygons(rcContext& context, rcCompactHeightfield& open, rcPolyMesh& polygons) {
  rcContourSet contours;
  REDOUBT_CHECK(rcErodeWalkableArea(&context, 1, open));
  REDOUBT_CHECK(rcBuildDistanceField(&context, open));
  REDOUBT_CHECK(
      rcBuildRegions(&context, open, kBorder, /*minRegionArea=*/8, /*mergeRegionArea=*/400));
  REDOUBT_CHECK(rcBuildContours(&context, open, /*maxError=*/1.3F, /*maxEdgeLen=*/30, contours));
  REDOUBT_CHECK(rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons));
  std::fill_n(polygons.flags, polygons.npolys, 1);
}

void add_tile(dtNavMesh& mesh, int column, int row, const rcPolyMesh& polygons) {
  dtNavMeshCreateParams tile{.verts = polygons.verts,
                             .vertCount = polygons.nverts,
                             .polys = polygons.polys,
                             .polyFlags = polygons.flags,
                             .polyAreas = polygons.areas,
                             .polyCount = polygons.npolys,
                             .nvp = polygons.nvp,
                             .tileX = column,
                             .tileY = row,
                             .walkableHeight = kAgentHeightM,
                             .walkableRadius = kAgentRadiusM,
                             .walkableClimb = kClimb * kVoxelHeightM,
                             .cs = kVoxelM,
                             .ch = kVoxelHeightM,
                             .buildBvTree = true};
  rcVcopy(tile.bmin, polygons.bmin);
  rcVcopy(tile.bmax, polygons.bmax);
  unsigned char* data = nullptr;
  int bytes = 0;
  REDOUBT_CHECK(dtCreateNavMeshData(&tile, &data, &bytes));
  REDOUBT_CHECK(dtStatusSucceed(mesh.addTile(data, bytes, DT_TILE_FREE_DATA, 0, nullptr)));
}

}  // namespace

StockCrowd::StockCrowd(std::span<const Vec2> boxes, std::span<const Vec2> agents) {
  const dtNavMeshParams layout{.tileWidth = kTileSide * kVoxelM,
                               .tileHeight = kTileSide * kVoxelM,
                               .maxTiles = 512,
                               .maxPolys = 1024};
  REDOUBT_CHECK(dtStatusSucceed(mesh_.init(&layout)));
  rcContext context(false);
  for (int row = 0; row < kTilesPerSide; ++row) {
    for (int column = 0; column < kTilesPerSide; ++column) {
      rcCompactHeightfield open;
      rcPolyMesh polygons;
      voxelize(context, column, row, boxes, open);
      cut_polygons(context, open, polygons);
      add_tile(mesh_, column, row, polygons);
    }
  }
  REDOUBT_CHECK(crowd_.init(static_cast<int>(agents.size()), kAgentRadiusM, &mesh_));
  add_agents(agents);
}

void StockCrowd::add_agents(std::span<const Vec2> agents) {
  const dtCrowdAgentParams walker{.radius = kAgentRadiusM,
                                  .height = kAgentHeightM,
                                  .maxAcceleration = 8,
                                  .maxSpeed = 3,
                                  .collisionQueryRange = kAgentRadiusM * 12,
                                  .pathOptimizationRange = kAgentRadiusM * 30,
                                  .separationWeight = 2,
                                  .updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS |
                                                 DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_SEPARATION |
                                                 DT_CROWD_OBSTACLE_AVOIDANCE};
  const Vec3 centre{kFieldM / 2, 0, kFieldM / 2};
  Vec3 goal{};
  dtPolyRef goal_polygon = 0;
  crowd_.getNavMeshQuery()->findNearestPoly(&centre.x, crowd_.getQueryExtents(),
                                            crowd_.getFilter(0), &goal_polygon, &goal.x);
  for (const Vec2 at : agents) {
    const Vec3 feet = at_height(at, 0);
    REDOUBT_CHECK(
        crowd_.requestMoveTarget(crowd_.addAgent(&feet.x, &walker), goal_polygon, &goal.x));
  }
}

void StockCrowd::tick() { crowd_.update(kTickSeconds, nullptr); }

Vec2 StockCrowd::position(int agent) {
  const float* feet = crowd_.getAgent(agent)->npos;
  return {feet[0], feet[2]};
}

Vec2 StockCrowd::velocity(int agent) {
  const float* mps = crowd_.getAgent(agent)->vel;
  return {mps[0], mps[2]};
}

}  // namespace redoubt::baseline
