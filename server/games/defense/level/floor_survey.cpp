#include "server/games/defense/level/floor_survey.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "server/nav/survey.hpp"

namespace redoubt::defense {
namespace {

constexpr float kWaistM = 1;
constexpr float kBesideWallM = 1.5F;  // the navmesh keeps up to a metre from walls
constexpr std::size_t kMaxWallProbes = 200'000;

float polygon_area_m2(const nav::Mesh& foot, nav::PolygonRef ref) {
  return nav::area_m2(foot, {&ref, 1});
}

Vec3 centre_of(const nav::Mesh& foot, nav::PolygonRef ref) {
  return foot.position_of({ref, foot.polygon(ref).centre});
}

Floor measure(std::vector<nav::PolygonRef> polygons, const nav::Mesh& foot,
              const terrain::Mesh& mesh) {
  const Vec3 middle = centre_of(foot, std::ranges::max(polygons, {}, [&](nav::PolygonRef ref) {
                                  return polygon_area_m2(foot, ref);
                                }));
  Floor floor{.area_m2 = nav::area_m2(foot, polygons), .bounds = {middle, middle}};
  for (const nav::PolygonRef ref : polygons) {
    const float y = centre_of(foot, ref).y;
    floor.mean_y += y * polygon_area_m2(foot, ref) / floor.area_m2;
    const nav::Polygon& polygon = foot.polygon(ref);
    for (const Vec2 corner : std::span(polygon.corners).first(polygon.corner_count)) {
      floor.bounds = {glm::min(floor.bounds.min, at_height(corner, y)),
                      glm::max(floor.bounds.max, at_height(corner, y))};
    }
  }
  floor.polygons = std::move(polygons);
  floor.has_ceiling = std::ranges::any_of(mesh.triangles, [&](const auto& corners) {
    const auto& [a, b, c] = corners;
    return terrain::height_over(flat(middle), mesh.vertices[a], mesh.vertices[b],
                                mesh.vertices[c]) > middle.y + kWaistM;
  });
  return floor;
}

// Finds the surveyed floors at a point.
class FloorIndex {
 public:
  FloorIndex(std::vector<Floor>& floors, const nav::Mesh& foot)
      : foot_(foot), by_polygon_(foot.polygon_count()) {
    for (Floor& floor : floors) {
      for (const nav::PolygonRef ref : floor.polygons) by_polygon_[foot.number_of(ref)] = &floor;
    }
  }

  // Calls visit(floor, y) for each that is over or under the point.
  template <class Visit>
  void for_each_at(Vec2 point, Visit visit) const {
    for (const nav::Place place : nav::floors_at(foot_, point)) {
      Floor* floor = by_polygon_[foot_.number_of(place.ref)];
      if (floor == nullptr) continue;
      // On a polygon's very edge, the height may be that of another floor.
      const Vec2 inward = no_longer_than(foot_.polygon(place.ref).centre - point, nav::kVoxelM);
      visit(*floor, foot_.position_of({place.ref, point + inward}).y);
    }
  }

 private:
  const nav::Mesh& foot_;
  std::vector<Floor*> by_polygon_;
};

void find_walls(const FloorIndex& index, const terrain::Terrain& terrain) {
  const auto add = [&](const Wall& wall) {
    index.for_each_at(wall.at, [&](Floor& floor, float y) {
      if (wall.bottom_y <= y + kWaistM && y + kWaistM <= wall.top_y) floor.walls.push_back(wall);
    });
  };
  const terrain::Mesh& mesh = terrain.mesh;
  const std::size_t stride = 1 + (mesh.triangles.size() / kMaxWallProbes);
  for (std::size_t i = 0; i < mesh.triangles.size(); i += stride) {
    const Vec3 a = mesh.vertices[mesh.triangles[i][0]];
    const Vec3 b = mesh.vertices[mesh.triangles[i][1]];
    const Vec3 c = mesh.vertices[mesh.triangles[i][2]];
    const Vec3 normal = glm::cross(b - a, c - a);
    if (length(flat(normal)) <= std::abs(normal.y)) continue;
    const auto [bottom, top] = std::minmax({a.y, b.y, c.y});
    for (const float side_m : {-kBesideWallM, kBesideWallM}) {
      add({flat((a + b + c) / 3.0F) + direction(flat(normal)) * side_m, bottom, top});
    }
  }
  for (const Box& block : terrain.blocks) {
    const Vec2 beside{kBesideWallM, kBesideWallM};
    add({flat(block.min) - beside, block.min.y, block.max.y});
    add({flat(block.max) + beside, block.min.y, block.max.y});
  }
}

}  // namespace

std::vector<Floor> survey_floors(std::vector<std::vector<nav::PolygonRef>> islands,
                                 const nav::Mesh& foot, const terrain::Terrain& terrain) {
  std::vector<Floor> floors;
  floors.reserve(islands.size());
  for (std::vector<nav::PolygonRef>& island : islands) {
    Floor& floor = floors.emplace_back(measure(std::move(island), foot, terrain.mesh));
    floor.index = floors.size() - 1;
    floor.area_over_m2 = floor.area_under_m2 = std::vector<float>(islands.size());
  }
  const FloorIndex index(floors, foot);
  find_walls(index, terrain);
  for (Floor& floor : floors) {
    for (const nav::PolygonRef ref : floor.polygons) {
      const Vec3 centre = centre_of(foot, ref);
      index.for_each_at(flat(centre), [&](const Floor& other, float y) {
        if (&other == &floor) return;
        (y < centre.y ? floor.area_over_m2 : floor.area_under_m2)[other.index] +=
            polygon_area_m2(foot, ref);
      });
    }
  }
  return floors;
}

}  // namespace redoubt::defense
