#include "server/maps/picture.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "server/games/defense/level/floor_choice.hpp"
#include "server/map_images/canvas.hpp"
#include "server/nav/survey.hpp"

namespace redoubt::maps {
namespace {

using Picture = map_images::Canvas<map_images::Colour>;

constexpr map_images::Colour kUnwalkable{38, 42, 50};
constexpr map_images::Colour kPartitionLine{86, 180, 233};
constexpr map_images::Colour kRoute{213, 94, 0};
constexpr map_images::Colour kSpawn{204, 121, 167};
constexpr map_images::Colour kBase{0, 114, 178};
constexpr map_images::Colour kReachable{200, 222, 190};
constexpr map_images::Colour kCutOff{130, 130, 130};
constexpr map_images::Colour kNoBuild{230, 159, 0};
constexpr map_images::Colour kFinding{230, 20, 20};

void draw_polygon(Picture& picture, const nav::Tile& tile, std::size_t index,
                  map_images::Colour colour, float base_y) {
  const nav::Polygon& polygon = tile.polygons[index];
  const std::span corners = std::span(polygon.corners).first(polygon.corner_count);
  const auto [left, right] = std::ranges::minmax(corners, {}, &Vec2::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Vec2::z);
  picture.paint_over(
      {left.x, top.z}, {right.x, bottom.z}, [&](Vec2 point, map_images::Colour& pixel) {
        float depth_m = kPartitionM;
        for (std::size_t edge = 0; edge < corners.size(); ++edge)
          depth_m = std::min(depth_m, tile.outlines[index].depth(edge, point));
        if (depth_m < -nav::kSlackM) return;
        const float higher_is_brighter =
            0.95F + std::clamp((tile.height_at(index, point) - base_y) / 50, -0.3F, 0.15F);
        pixel = colour * (depth_m < picture.pixel_m() / 2 ? 0.7F : higher_is_brighter);
      });
}

void draw_navmesh(Picture& picture, const nav::Mesh& mesh, std::optional<nav::Place> base) {
  // With no base on the mesh, the largest island is drawn as the reachable area.
  nav::Flood flood;
  flood.clear(mesh);
  if (!base && mesh.polygon_count() > 0) {
    const nav::PolygonRef ref = nav::largest_island(mesh).front();
    base = nav::Place{ref, mesh.polygon(ref).centre};
  }
  if (!base) return;
  flood.spread(mesh, base->ref);

  // Reachable polygons are drawn over unreachable ones, and upper floors over lower ones.
  std::vector<nav::PolygonRef> polygons = nav::all_polygons(mesh);
  std::ranges::stable_sort(polygons, {}, [&](nav::PolygonRef ref) {
    return std::pair(flood.reached(mesh, ref), mesh.position_of({ref, mesh.polygon(ref).centre}).y);
  });
  for (const nav::PolygonRef ref : polygons) {
    draw_polygon(picture, mesh.tile(ref.tile), ref.polygon,
                 flood.reached(mesh, ref) ? kReachable : kCutOff, mesh.position_of(*base).y);
  }
}

void hatch(Picture& picture, const Box& area) {
  picture.paint_over(flat(area.min), flat(area.max), [&](Vec2 point, map_images::Colour& pixel) {
    const bool stripe = std::lround((point.x + point.z) / picture.pixel_m()) % 12 < 3;
    pixel = glm::mix(pixel, kNoBuild, stripe ? 0.9F : 0.2F);
  });
}

void ring(Picture& picture, Vec2 centre) {
  const float radius_m = std::max(defense::kBaseRadiusM * 1.3F, 16 * picture.pixel_m());
  const Vec2 reach{2 * radius_m, 2 * radius_m};
  picture.paint_over(centre - reach, centre + reach, [&](Vec2 point, map_images::Colour& pixel) {
    if (std::abs(distance(point, centre) - radius_m) < 2 * picture.pixel_m()) pixel = kFinding;
  });
}

}  // namespace

Result<std::string> draw_map(const terrain::Map& map, const nav::Mesh& foot,
                             std::span<const defense::Walk> routes,
                             std::span<const Finding> findings) {
  const Vec2 size_m = map.terrain.size_m;
  Picture picture(size_m, std::clamp(2 * std::max(size_m.x, size_m.z), 1024.0F, 2048.0F),
                  kUnwalkable);
  draw_navmesh(picture, foot, map.base ? defense::floor_of(foot, *map.base) : std::nullopt);
  for (const Box& area : map.dressing.no_build) hatch(picture, area);
  for (PartitionId id = 0; id < foot.grid().count(); ++id) {
    const Vec2 corner = foot.grid().corner_of(id);
    for (const Vec2 side : {Vec2{kPartitionM, 0}, Vec2{0, kPartitionM}})
      picture.stroke(corner, corner + side, picture.pixel_m() * 0.6F, kPartitionLine);
  }
  for (const defense::Walk& route : routes) {
    for (std::size_t i = 1; i < route.points.size(); ++i)
      picture.stroke(route.points[i - 1], route.points[i], picture.pixel_m() * 1.5F, kRoute);
  }
  for (const terrain::Marker& spawn : map.spawns)
    picture.stroke(spawn.at, spawn.at, defense::kSpawnRadiusM / 2, kSpawn);
  if (map.base) picture.stroke(map.base->at, map.base->at, defense::kBaseRadiusM, kBase);
  for (const Finding& finding : findings) {
    if (finding.at) ring(picture, *finding.at);
  }
  return map_images::encode_png(picture);
}

}  // namespace redoubt::maps
