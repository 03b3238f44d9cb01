#include "server/nav/pathfinder.hpp"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <new>
#include <span>

#include "server/nav/pathfinder_tile.hpp"

namespace redoubt::nav {
namespace {

constexpr int kMaxSearchNodes = 2048;
constexpr int kMaxPathPolygons = 256;
constexpr int kMaxPathCorners = 64;
// How many corners ahead a path looks for a straighter way.
constexpr int kShortcutCorners = 4;
constexpr Vec3 kOnMeshM{1, 3, 1};
constexpr Vec3 kNearMeshM{12, 6, 12};
constexpr std::uint16_t kUsable = 1;

// Detour's mesh points into its tiles' data.
struct OwnedMesh {
  std::vector<std::vector<std::uint8_t>> tiles;
  dtNavMesh mesh;
};

using Island = std::vector<dtPolyRef>;

// Even its const methods write to its node pool.
const dtNavMeshQuery& query_of(const dtNavMesh& mesh) {
  thread_local dtNavMeshQuery query;
  if (query.getAttachedNavMesh() != &mesh && dtStatusFailed(query.init(&mesh, kMaxSearchNodes))) {
    throw std::bad_alloc();
  }
  return query;
}

const dtQueryFilter& usable() {
  static const dtQueryFilter kFilter;  // it passes any polygon that has a flag
  return kFilter;
}

struct Spot {
  dtPolyRef polygon = 0;
  Vec3 at{};
};

Spot locate(const dtNavMeshQuery& query, Vec3 point) {
  Spot spot;
  for (const Vec3& reach_m : {kOnMeshM, kNearMeshM}) {
    query.findNearestPoly(&point.x, &reach_m.x, &usable(), &spot.polygon, &spot.at.x);
    if (spot.polygon != 0) break;
  }
  return spot;
}

// A ray ignores height, so it must also end on the right floor.
bool is_in_sight(const dtNavMeshQuery& query, const Spot& from, const Spot& to) {
  std::array<dtPolyRef, kMaxPathPolygons> crossed;
  dtRaycastHit hit{.path = crossed.data(), .maxPath = kMaxPathPolygons};
  // A corner lies on the mesh's edge, so the ray stops just short of it.
  const Vec3 end = to.at - at_height(direction(flat(to.at - from.at)) * 0.1F, 0);
  query.raycast(from.polygon, &from.at.x, &end.x, &usable(), 0, &hit);
  if (hit.t < 1 || hit.pathCount == 0) return false;
  const dtPolyRef last = crossed[hit.pathCount - 1];
  float y = 0;
  return last == to.polygon || (dtStatusSucceed(query.getPolyHeight(last, &end.x, &y)) &&
                                std::abs(y - to.at.y) < kOnMeshM.y);
}

std::vector<Vec3> corners_of(const dtMeshTile& tile, const dtPoly& polygon) {
  std::vector<Vec3> corners;
  for (const std::size_t vertex : std::span(polygon.verts, polygon.vertCount)) {
    corners.push_back(glm::make_vec3(&tile.verts[vertex * 3]));
  }
  return corners;
}

// Visits the reference, tile and polygon of each one in a tile.
template <class Visit>
void for_each_polygon(const dtNavMesh& mesh, PartitionGrid grid, PartitionId id, Visit visit) {
  const dtMeshTile* tile = mesh.getTileAt(grid.column_of(id), grid.row_of(id), 0);
  for (int i = 0; tile != nullptr && i < tile->header->polyCount; ++i) {
    visit(mesh.getPolyRefBase(tile) + i, *tile, tile->polys[i]);
  }
}

// Flags the polygons that it reaches as usable, and returns their area.
float flood(dtNavMesh& mesh, Island& island) {
  float area_m2 = 0;
  mesh.setPolyFlags(island.front(), kUsable);
  for (std::size_t next = 0; next < island.size(); ++next) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh.getTileAndPolyByRefUnsafe(island[next], &tile, &polygon);
    const std::vector<Vec3> corners = corners_of(*tile, *polygon);
    for (std::size_t i = 2; i < corners.size(); ++i) {
      area_m2 +=
          std::abs(cross(flat(corners[i - 1] - corners[0]), flat(corners[i] - corners[0]))) / 2;
    }
    for (auto link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
      std::uint16_t flags = 0;
      mesh.getPolyFlags(tile->links[link].ref, &flags);
      if (flags == kUsable) continue;
      mesh.setPolyFlags(island.emplace_back(tile->links[link].ref), kUsable);
    }
  }
  return area_m2;
}

void keep_one_island(dtNavMesh& mesh, PartitionGrid grid, std::optional<Vec3> near) {
  std::vector<std::pair<float, Island>> islands;
  for (PartitionId id = 0; id < grid.count(); ++id) {
    for_each_polygon(mesh, grid, id, [&](dtPolyRef ref, const dtMeshTile&, const dtPoly& polygon) {
      if (polygon.flags == kUsable) return;
      auto& [area_m2, island] = islands.emplace_back(0, Island{ref});
      area_m2 = flood(mesh, island);
    });
  }
  if (islands.empty()) return;
  const dtPolyRef meant = near ? locate(query_of(mesh), *near).polygon : 0;
  for (auto& [area_m2, island] : islands) {
    if (std::ranges::count(island, meant) > 0) area_m2 *= 2;
  }
  islands.erase(std::ranges::max_element(islands, {}, [](const auto& each) { return each.first; }));
  for (const auto& [area_m2, island] : islands) {
    for (const dtPolyRef ref : island) mesh.setPolyFlags(ref, 0);
  }
}

}  // namespace

Result<Pathfinder> Pathfinder::bake(const terrain::Terrain& terrain, const Agent& agent,
                                    std::optional<Vec3> near, Fork& fork,
                                    const std::function<void()>& tile_done) {
  const PartitionGrid grid = PartitionGrid::covering(terrain.size_m);
  const Voxelizer voxelizer(terrain, agent);
  std::vector<std::optional<std::vector<std::uint8_t>>> tiles(grid.count());
  fork.each(tiles.size(), [&](std::size_t id) {
    tiles[id] = build_detour_tile(voxelizer, agent, grid, static_cast<PartitionId>(id));
    if (tile_done) tile_done();
  });

  const auto owner = std::make_shared<OwnedMesh>();
  const dtNavMeshParams params{.tileWidth = kPartitionM,
                               .tileHeight = kPartitionM,
                               .maxTiles = static_cast<int>(grid.count()),
                               .maxPolys = kMaxTilePolygons};
  if (dtStatusFailed(owner->mesh.init(&params))) throw std::bad_alloc();
  for (PartitionId id = 0; id < grid.count(); ++id) {
    if (!tiles[id]) {
      const Vec2 corner = grid.corner_of(id);
      return fail("",
                  fmt::format("the {} m square at x {}, z {} is too intricate for a navmesh",
                              kPartitionM, corner.x, corner.z),
                  "smooth or simplify the terrain there");
    }
    std::vector<std::uint8_t>& data = owner->tiles.emplace_back(std::move(*tiles[id]));
    if (!data.empty())
      owner->mesh.addTile(data.data(), static_cast<int>(data.size()), 0, 0, nullptr);
  }
  keep_one_island(owner->mesh, grid, near);
  return Pathfinder({owner, &owner->mesh}, grid);
}

// Tiles are large, so the chain of polygons that a search finds often bends where it need not.
void Pathfinder::find_path(Vec3 from, Vec3 to, std::size_t max_corners,
                           std::vector<Vec3>& corners) const {
  corners.clear();
  const dtNavMeshQuery& query = query_of(*mesh_);
  const Spot start = locate(query, from);
  const Spot goal = locate(query, to);
  if (start.polygon == 0 || goal.polygon == 0) return;
  if (distance(flat(from), flat(start.at)) > kOnMeshM.x) corners.push_back(start.at);
  if (is_in_sight(query, start, goal)) return corners.push_back(goal.at);

  std::array<dtPolyRef, kMaxPathPolygons> polygons;
  int polygon_count = 0;
  query.findPath(start.polygon, goal.polygon, &start.at.x, &goal.at.x, &usable(), polygons.data(),
                 &polygon_count, kMaxPathPolygons);
  std::array<Vec3, kMaxPathCorners> points;
  std::array<dtPolyRef, kMaxPathCorners> entered;
  int count = 0;
  query.findStraightPath(&start.at.x, &goal.at.x, polygons.data(), polygon_count, &points[0].x,
                         nullptr, entered.data(), &count, kMaxPathCorners);
  for (int at = 0; at + 1 < count && corners.size() < max_corners;) {
    int next = std::min(at + kShortcutCorners, count - 1);
    while (next > at + 1 &&
           !is_in_sight(query, {entered[at], points[at]}, {entered[next], points[next]}))
      --next;
    corners.push_back(points[at = next]);
  }
}

bool Pathfinder::has_straight_path(Vec3 from, Vec3 to) const {
  const dtNavMeshQuery& query = query_of(*mesh_);
  const Spot start = locate(query, from);
  const Spot goal = locate(query, to);
  return start.polygon != 0 && goal.polygon != 0 && is_in_sight(query, start, goal);
}

std::vector<Vec3> Pathfinder::sample(float spacing_m, float clearance_m) const {
  const dtNavMeshQuery& query = query_of(*mesh_);
  std::vector<Vec3> points;
  const auto sample_polygon = [&](dtPolyRef ref, const dtMeshTile& tile, const dtPoly& polygon) {
    if (polygon.flags != kUsable) return;
    // The odd offset keeps points off the edges that polygons share.
    const auto line = [&](int index) { return (static_cast<float>(index) + 0.513F) * spacing_m; };
    const auto first = [&](float metres) { return static_cast<int>(metres / spacing_m); };
    for (int z = first(tile.header->bmin[2]); line(z) < tile.header->bmax[2]; ++z) {
      for (int x = first(tile.header->bmin[0]); line(x) < tile.header->bmax[0]; ++x) {
        Vec3 point{line(x), 0, line(z) + 0.01F};
        if (dtStatusFailed(query.getPolyHeight(ref, &point.x, &point.y))) continue;
        float room_m = 0;
        Vec3 wall{};
        Vec3 normal{};
        query.findDistanceToWall(ref, &point.x, 2 * clearance_m, &usable(), &room_m, &wall.x,
                                 &normal.x);
        if (room_m >= clearance_m) points.push_back(point);
      }
    }
  };
  for (PartitionId id = 0; id < grid_.count(); ++id) {
    for_each_polygon(*mesh_, grid_, id, sample_polygon);
  }
  return points;
}

std::vector<Vec3> Pathfinder::edges_in(Vec2 min, Vec2 max) const {
  std::vector<Vec3> ends;
  const auto add_edges = [&](dtPolyRef, const dtMeshTile& tile, const dtPoly& polygon) {
    if (polygon.flags != kUsable) return;
    const std::vector<Vec3> corners = corners_of(tile, polygon);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      ends.insert(ends.end(), {corners[i], corners[(i + 1) % corners.size()]});
    }
  };
  grid_.for_each_touching(min, max,
                          [&](PartitionId id) { for_each_polygon(*mesh_, grid_, id, add_edges); });
  return ends;
}

}  // namespace redoubt::nav
