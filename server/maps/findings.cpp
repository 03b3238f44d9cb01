#include "server/maps/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "server/games/defense/level/floor_choice.hpp"
#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"

namespace redoubt::maps {
namespace {

using defense::floor_of;
using defense::kSnapReachM;

constexpr float kMarginM = 1;  // how far walkable ground keeps from blocks and edges, at most
constexpr float kSteepDegrees = 35;
constexpr float kShortRouteM = 30;

// As the map's file would write it, to a tenth of a metre.
std::string written(const terrain::Map& map, Vec2 point) {
  const glm::dvec3 at = map.placement.undo(at_height(point, 0));
  const int decimals =
      std::max(0, static_cast<int>(std::ceil(1 + std::log10(map.placement.scale))));
  return fmt::format("[{:.{}f}, {:.{}f}]", at.x, decimals, at.z, decimals);
}

// Seen from above, and a step inside its polygon so that rounding leaves it walkable.
Vec2 nearest_among(const nav::Mesh& mesh, std::span<const nav::PolygonRef> polygons, Vec2 point) {
  Vec2 best = mesh.polygon(polygons.front()).centre;
  for (const nav::PolygonRef ref : polygons) {
    const nav::Polygon& polygon = mesh.polygon(ref);
    if (mesh.tile(ref.tile).outlines[ref.polygon].contains(point)) return point;
    for (std::size_t edge = 0; edge < polygon.corner_count; ++edge) {
      Vec2 at = nearest_on_segment(point, polygon.corners[edge], polygon.edge_end(edge));
      at += no_longer_than(polygon.centre - at, kMarginM);
      if (distance(at, point) < distance(best, point)) best = at;
    }
  }
  return best;
}

// The closest point to the goal that is reachable from the start.
Vec2 furthest_advance(const nav::Mesh& mesh, nav::Place start, Vec2 goal) {
  nav::Flood flood;
  flood.clear(mesh);
  return nearest_among(mesh, flood.spread(mesh, start.ref), goal);
}

// The slope of the most level surface over the point. Above 90 degrees, it faces down.
std::optional<float> slope_degrees(const terrain::Terrain& terrain, Vec2 point) {
  std::optional<float> least;
  const auto consider = [&](Vec3 a, Vec3 b, Vec3 c) {
    if (!terrain::height_over(point, a, b, c)) return;
    const Vec3 normal = glm::cross(b - a, c - a);
    least = std::min(least.value_or(180), glm::degrees(std::atan2(length(flat(normal)), normal.y)));
  };
  if (!terrain.ground.empty()) {
    const auto ground_at = [&](Vec2 step) {
      return at_height(point + step, terrain.ground.height_at(point + step));
    };
    consider(ground_at({-0.5F, -0.5F}), ground_at({0, 0.5F}), ground_at({0.5F, -0.5F}));
  }
  for (const auto& [a, b, c] : terrain.mesh.triangles) {
    consider(terrain.mesh.vertices[a], terrain.mesh.vertices[b], terrain.mesh.vertices[c]);
  }
  return least;
}

std::string why_unwalkable(const terrain::Map& map, const nav::Mesh& foot,
                           const terrain::Marker& marker) {
  if (const std::vector<nav::Place> floors = nav::floors_at(foot, marker.at); !floors.empty()) {
    std::vector<double> heights;
    heights.reserve(floors.size());
    for (const nav::Place floor : floors) {
      heights.push_back(map.placement.undo(foot.position_of(floor)).y);
    }
    return fmt::format(
        "its y misses the floor, which is at {:.1f}{}", fmt::join(heights, " or "),
        map.terrain.mesh.solids.empty() ? "" : " (no floor inside a closed solid counts)");
  }
  const Vec3 margin{kMarginM, 2 * terrain::kMaxHeightM, kMarginM};
  const Box around{at_height(marker.at, 0) - margin, at_height(marker.at, 0) + margin};
  for (const Box& block : map.terrain.blocks) {
    if (!intersect(block, around)) continue;
    return fmt::format("it is in or against the block from {} to {}", written(map, flat(block.min)),
                       written(map, flat(block.max)));
  }
  if (!map.terrain.contains(flat(around.min)) || !map.terrain.contains(flat(around.max))) {
    return "it is on the map's edge";
  }
  const std::optional<float> slope = slope_degrees(map.terrain, marker.at);
  if (!slope) return "there is no floor under it";
  if (*slope > 90) return "the faces there point down, so their normals need flipping";
  if (*slope > kSteepDegrees) return fmt::format("the ground there slopes {:.0f} degrees", *slope);
  return "the ground there is too narrow, too near a drop, inside a solid, or has under 2 m of "
         "headroom";
}

Finding misplaced(const terrain::Map& map, const nav::Mesh& foot, const terrain::Marker& marker,
                  std::string_view what) {
  const Vec2 nearest = nearest_among(foot, nav::all_polygons(foot), marker.at);
  return {
      {marker.place,
       fmt::format("the {} is not on walkable ground: {}", what, why_unwalkable(map, foot, marker)),
       "try at = " + written(map, nearest)},
      marker.at};
}

std::vector<Finding> why_nothing_is_walkable(const terrain::Map& map) {
  const terrain::Mesh& mesh = map.terrain.mesh;
  Vec3 facing{};
  for (const auto& [a, b, c] : mesh.triangles) {
    facing += glm::cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
  }
  if (-facing.y > length(flat(facing))) {
    return {{{map.source, "the map has no walkable ground: its faces point down",
              "flip their normals"}}};
  }
  return {};
}

Finding no_lane(const terrain::Map& map, const defense::Level& level, std::size_t spawn) {
  const nav::Mesh& wheels = level.vehicle_nav->mesh;
  const std::optional<nav::Place> start = wheels.nearest(level.spawns[spawn].at, kSnapReachM);
  const Vec2 end =
      start ? furthest_advance(wheels, *start, flat(level.base)) : map.spawns[spawn].at;
  return {{map.spawns[spawn].place,
           "no vehicles will come from this spawn: they get no nearer the base than " +
               written(map, end),
           "they need a lane 4 m wide that slopes less than 30 degrees"},
          end};
}

}  // namespace

std::vector<Finding> find_faults(const terrain::Map& map, const nav::Mesh& foot) {
  if (foot.polygon_count() == 0) return why_nothing_is_walkable(map);
  std::vector<Finding> faults;
  if (!map.base) return faults;
  nav::Flood home;
  home.clear(foot);
  const std::optional<nav::Place> base = floor_of(foot, *map.base);
  if (base) {
    home.spread(foot, base->ref);
  } else {
    faults.push_back(misplaced(map, foot, *map.base, "base"));
  }
  for (const terrain::Marker& spawn : map.spawns) {
    const std::optional<nav::Place> start = floor_of(foot, spawn);
    if (!start) {
      faults.push_back(misplaced(map, foot, spawn, "spawn"));
    } else if (base && !home.reached(foot, start->ref)) {
      const Vec2 end = furthest_advance(foot, *start, base->at);
      faults.push_back(
          {{spawn.place,
            "no route leads from this spawn to the base: soldiers get no nearer than " +
                written(map, end),
            "open a way at least 2 m wide that slopes less than 35 degrees"},
           end});
    }
  }
  return faults;
}

std::vector<Finding> find_weaknesses(const terrain::Map& map, const defense::Level& level,
                                     std::span<const defense::Walk> walks) {
  const auto is_no_build = [&](Vec2 point) {
    return std::ranges::any_of(map.dressing.no_build, [&](const Box& area) {
      return intersect(area, {at_height(point, 0), at_height(point, 0)});
    });
  };
  const Vec2 size_m = map.terrain.size_m;
  const std::string scale_hint =
      map.terrain.ground.empty() && length(size_m) < 2 * kShortRouteM
          ? fmt::format(". The mesh is {:g} by {:g} m: give it a scale in a TOML map", size_m.x,
                        size_m.z)
          : "";
  std::vector<Finding> weaknesses;
  for (std::size_t i = 0; i < walks.size(); ++i) {
    const terrain::Marker& spawn = map.spawns[i];
    if (!level.spawns[i].vehicles_at) weaknesses.push_back(no_lane(map, level, i));
    if (walks[i].arrived && walks[i].length_m < kShortRouteM) {
      weaknesses.push_back(
          {{spawn.place,
            fmt::format("this spawn is only {:.0f} m from the base", walks[i].length_m),
            "towers need time: 70 to 190 m plays well" + scale_hint},
           spawn.at});
    }
    if (std::ranges::all_of(walks[i].points, is_no_build)) {
      weaknesses.push_back(
          {{spawn.place, "the whole route from this spawn lies in no_build areas"}, spawn.at});
    }
  }
  return weaknesses;
}

}  // namespace redoubt::maps
