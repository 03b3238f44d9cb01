#include "server/games/defense/level/level.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "server/games/defense/level/floor_choice.hpp"
#include "server/games/defense/level/landmarks.hpp"
#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"
#include "server/physics/simulation.hpp"

namespace redoubt::defense {
namespace {

constexpr float kAbyssDepthM = 20;

// A mesh that is too small was often made in other units, or from a kit of unit tiles.
std::string with_size_hint(const terrain::Terrain& terrain, std::string remedy) {
  if (!terrain.ground.empty()) return remedy;
  return fmt::format(
      "{}. The mesh is {:g} by {:g} m: if that is too small, give it a scale in a TOML map", remedy,
      terrain.size_m.x, terrain.size_m.z);
}

Result<> bake_navmeshes(Level& level, const std::string& source, Fork& fork,
                        const BakeProgress& progress) {
  std::mutex mutex;
  std::size_t done = 0;
  const auto tile_done = [&] {
    const std::scoped_lock lock(mutex);
    if (progress) progress(++done, std::size_t{2} * level.grid.count());
  };
  for (const auto& [agent, result] :
       {std::pair(nav::kOnFoot, &level.foot_nav), std::pair(nav::kOnWheels, &level.vehicle_nav)}) {
    Result<std::shared_ptr<const nav::Bake>> baked =
        nav::bake(*level.terrain, agent, fork, tile_done);
    if (!baked) return fail(source, baked.error().cause, baked.error().remedy);
    *result = std::move(*baked);
  }
  if (level.foot_nav->mesh.polygon_count() > 0) return {};
  return fail(source, "the map has no walkable ground",
              with_size_hint(*level.terrain,
                             "soldiers need open ground that faces up, is 1.5 m wide and slopes "
                             "less than 35 degrees"));
}

// The largest island of the vehicles' navmesh that lies on this one of the soldiers'.
std::vector<nav::PolygonRef> largest_lane_on(std::span<const nav::PolygonRef> foot_island,
                                             const nav::Mesh& foot, const nav::Mesh& wheels) {
  nav::Flood on_island;
  on_island.clear(foot);
  on_island.spread(foot, foot_island.front());
  for (std::vector<nav::PolygonRef>& lane : nav::islands_of(wheels)) {
    const Vec3 point = wheels.position_of({lane.front(), wheels.polygon(lane.front()).centre});
    const std::optional<nav::Place> place = foot.nearest(point, kSnapReachM);
    if (place && on_island.reached(foot, place->ref)) return std::move(lane);
  }
  return {};
}

// Prefers ground that vehicles can use, if there is enough, so that vehicles can take part.
Result<> add_missing_markers(terrain::Map& map, const Level& level) {
  if (map.base && !map.spawns.empty()) return {};
  const nav::Mesh& foot = level.foot_nav->mesh;
  const nav::Mesh& wheels = level.vehicle_nav->mesh;
  const auto choice = choose_island(map, foot);
  if (!choice) return fail(choice.error());
  const std::optional<std::vector<nav::PolygonRef>>& meant = *choice;
  const std::vector<nav::PolygonRef> foot_island = meant ? *meant : nav::largest_island(foot);
  const std::vector<nav::PolygonRef> wheel_island =
      meant ? largest_lane_on(*meant, foot, wheels) : nav::largest_island(wheels);
  std::optional<Landmarks> chosen;
  if (nav::area_m2(wheels, wheel_island) > 0.4F * nav::area_m2(foot, foot_island))
    chosen = choose_landmarks(wheels, wheel_island);
  if (!chosen) chosen = choose_landmarks(foot, foot_island);
  if (!chosen) {
    return fail(map.source,
                "the map has too little connected walkable ground for a base and a spawn",
                with_size_hint(*level.terrain, "it needs a stretch at least 20 m long"));
  }
  const auto marker = [&](Vec3 point) { return terrain::Marker{flat(point), point.y, map.source}; };
  map.base = marker(chosen->base);
  map.spawns.resize(chosen->spawns.size());
  std::ranges::transform(chosen->spawns, map.spawns.begin(), marker);
  return {};
}

Result<nav::Place> place_marker(const nav::Mesh& mesh, const terrain::Marker& marker,
                                std::string_view what) {
  if (const std::optional<nav::Place> place = floor_of(mesh, marker)) return *place;
  return fail(marker.place, fmt::format("the {} is not on walkable ground", what),
              "move it away from blocks, steep slopes and the edge");
}

Result<> place_base_and_spawns(Level& level, const terrain::Marker& base_marker,
                               std::span<const terrain::Marker> spawn_markers) {
  const nav::Mesh& foot = level.foot_nav->mesh;
  const nav::Mesh& wheels = level.vehicle_nav->mesh;
  const Result<nav::Place> base = place_marker(foot, base_marker, "base");
  if (!base) return fail(base.error());
  level.base = level.vehicle_goal = foot.position_of(*base);

  nav::Flood on_foot;
  on_foot.clear(foot);
  on_foot.spread(foot, base->ref);
  nav::Flood on_wheels;
  on_wheels.clear(wheels);
  if (const std::optional<nav::Place> goal = wheels.nearest(level.base, kSnapReachM)) {
    level.vehicle_goal = wheels.position_of(*goal);
    on_wheels.spread(wheels, goal->ref);
  }

  for (const terrain::Marker& marker : spawn_markers) {
    const Result<nav::Place> place = place_marker(foot, marker, "spawn");
    if (!place) return fail(place.error());
    if (!on_foot.reached(foot, place->ref)) {
      return fail(marker.place, "no route leads from this spawn to the base",
                  "move it, or open a way at least 2 m wide");
    }
    Spawn& spawn = level.spawns.emplace_back(Spawn{foot.position_of(*place)});
    const std::optional<nav::Place> lane = wheels.nearest(spawn.at, kSnapReachM);
    if (lane && on_wheels.reached(wheels, lane->ref)) spawn.vehicles_at = wheels.position_of(*lane);
  }
  return {};
}

float lowest_floor_y(const nav::Bake& bake) {
  float lowest = terrain::kMaxHeightM;
  for (const std::vector<nav::Layer>& layers : bake.layers) {
    for (const nav::Layer& layer : layers) lowest = std::min(lowest, layer.corner.y);
  }
  return lowest;
}

}  // namespace

Result<std::shared_ptr<const Level>> bake_level(terrain::Map map, Fork& fork,
                                                const BakeProgress& progress) {
  auto level = std::make_shared<Level>();
  level->name = map.name;
  level->dressing = std::move(map.dressing);
  level->terrain = std::make_shared<const terrain::Terrain>(map.terrain);
  level->grid = PartitionGrid::covering(level->terrain->size_m);
  return bake_navmeshes(*level, map.source, fork, progress)
      .and_then([&] { return choose_marker_heights(map, level->foot_nav->mesh); })
      .and_then([&] { return add_missing_markers(map, *level); })
      .and_then([&] { return place_base_and_spawns(*level, map.base.value(), map.spawns); })
      .map([&]() -> std::shared_ptr<const Level> {
        level->base_marker = std::move(map.base).value();
        level->spawn_markers = std::move(map.spawns);
        level->abyss_y = lowest_floor_y(*level->foot_nav) - kAbyssDepthM;
        level->scenery = physics::make_scenery(level->terrain);
        return level;
      });
}

}  // namespace redoubt::defense
