#include "server/games/defense/level/floor_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "server/games/defense/level/floor_rules.hpp"
#include "server/nav/survey.hpp"
#include "server/terrain/shells.hpp"

namespace redoubt::defense {
namespace {

using Island = std::vector<nav::PolygonRef>;
using Floors = std::vector<const Floor*>;

constexpr std::size_t kMaxFloors = 16;  // the largest are compared

// Removes the unlikely floors, but never all of them.
void rule_out(Floors& floors, bool (*is_unlikely)(const Floor& floor, const Floor& level)) {
  Floors left = floors;
  std::erase_if(left, [&](const Floor* floor) {
    return std::ranges::any_of(floors,
                               [&](const Floor* level) { return is_unlikely(*floor, *level); });
  });
  if (!left.empty()) floors = std::move(left);
}

Error ambiguity(const terrain::Map& map, const Floors& floors, std::span<const float> heights) {
  std::vector<std::string> described;
  for (std::size_t i = 0; i < floors.size(); ++i) {
    // To the navmesh's own precision, and with no minus before a zero.
    const double y = map.placement.undo({0, std::round(heights[i] * 5) / 5, 0}).y + 0.0;
    described.push_back(fmt::format("at y {:.7g} ({:.0f} square metres)", y, floors[i]->area_m2));
  }
  return {map.base ? map.base->place : map.source,
          fmt::format("the match could be on the floor {}", fmt::join(described, ", or on that ")),
          map.base ? "write the base as [x, y, z]"
                   : "name a base and spawns in a TOML map, with the base as [x, y, z]"};
}

// The lowest place on the island that is over the point.
std::optional<nav::Place> place_on(const Island& island, const nav::Mesh& foot, Vec2 point) {
  nav::Flood flood;
  flood.clear(foot);
  if (!island.empty()) flood.spread(foot, island.front());
  for (const nav::Place place : nav::floors_at(foot, point)) {
    if (flood.reached(foot, place.ref)) return place;
  }
  return std::nullopt;
}

Island island_of(nav::Place place, const nav::Mesh& foot) {
  nav::Flood flood;
  flood.clear(foot);
  const std::span<const nav::PolygonRef> island = flood.spread(foot, place.ref);
  return {island.begin(), island.end()};
}

// Chooses among the floors under the base that could hold the match.
Result<Island> choose_among(const terrain::Map& map, const nav::Mesh& foot, Floors whole) {
  const auto y_at_base = [&](const Floor* floor) {
    return foot.position_of(place_on(floor->polygons, foot, map.base.value().at).value()).y;
  };
  rule_out(whole, is_roof_over);
  rule_out(whole, is_cloud_over);
  std::ranges::sort(whole, {}, y_at_base);
  // The upper floors contain every marker too, so a bare lowest plane is not preferred.
  const Floor& lowest = *whole.front();
  const bool is_clear = std::ranges::none_of(std::span(whole).subspan(1), [&](const Floor* upper) {
    return upper->area_m2 > lowest.area_m2 / 2 || lowest.walls.empty() ||
           is_rival_of(*upper, lowest);
  });
  if (is_clear) return lowest.polygons;
  std::vector<float> heights(whole.size());
  std::ranges::transform(whole, heights.begin(), y_at_base);
  return fail(ambiguity(map, whole, heights));
}

// The island that the markers mean, or nothing if no single one can hold them.
Result<Island> island_of_markers(const terrain::Map& map, const nav::Mesh& foot,
                                 std::span<terrain::Marker* const> markers) {
  for (const terrain::Marker* marker : markers) {
    if (const auto place = floor_of(foot, *marker)) return island_of(*place, foot);
  }
  const auto markers_on = [&](const Island& island) {
    return std::ranges::count_if(markers, [&](const terrain::Marker* marker) {
      return place_on(island, foot, marker->at).has_value();
    });
  };
  std::vector<Island> islands;
  for (const terrain::Marker* marker : markers) {
    for (const nav::Place place : nav::floors_at(foot, marker->at)) {
      const auto has_place = [&](const Island& known) {
        return std::ranges::count(known, place.ref) > 0;
      };
      if (std::ranges::none_of(islands, has_place)) islands.push_back(island_of(place, foot));
    }
  }
  if (islands.size() < 2) return Island{};

  const std::vector<Floor> all = survey_floors(std::move(islands), foot, map.terrain);
  Floors floors;
  for (const Floor& floor : all) {
    if (floor.area_m2 >= terrain::kMinLevelM2 ||
        markers_on(floor.polygons) == std::ssize(markers)) {
      floors.push_back(&floor);
    }
  }
  if (floors.empty()) return Island{};
  // A marker that misses the level is an error, rather than a reason to pick the sea floor.
  rule_out(floors, is_sea_under);
  Floors whole = floors;
  std::erase_if(
      whole, [&](const Floor* floor) { return markers_on(floor->polygons) < std::ssize(markers); });
  if (whole.empty()) return floors.front()->polygons;
  return choose_among(map, foot, std::move(whole));
}

// Generated ground, a heightmap or a grid is the level, whatever is built over it.
bool has_floors_to_tell_apart(const terrain::Map& map) {
  return map.infers_floor && map.terrain.ground.empty();
}

}  // namespace

std::optional<nav::Place> floor_of(const nav::Mesh& mesh, const terrain::Marker& marker) {
  return marker.y ? mesh.nearest(at_height(marker.at, *marker.y), kSnapReachM) : std::nullopt;
}

Result<std::optional<Island>> choose_island(const terrain::Map& map, const nav::Mesh& foot) {
  if (!has_floors_to_tell_apart(map)) return std::nullopt;
  std::vector<Island> islands = nav::islands_of(foot);
  islands.resize(std::min(islands.size(), kMaxFloors));
  std::erase_if(islands, [&](const Island& island) {
    return nav::area_m2(foot, island) < terrain::kMinLevelM2;
  });
  if (islands.size() < 2) return std::nullopt;

  const std::vector<Floor> all = survey_floors(std::move(islands), foot, map.terrain);
  Floors floors;
  for (const Floor& floor : all) floors.push_back(&floor);
  for (const auto is_unlikely : {is_sea_under, is_roof_over, is_cloud_over, is_sealed_in}) {
    rule_out(floors, is_unlikely);
  }
  const Floor& largest = *floors.front();
  const bool has_ruled_out = floors.size() < all.size();
  std::erase_if(floors, [&](const Floor* floor) {
    return floor != &largest && !is_rival_of(*floor, largest);
  });
  if (floors.size() == 1) return has_ruled_out ? std::optional(largest.polygons) : std::nullopt;

  std::ranges::sort(floors, {}, &Floor::mean_y);
  std::vector<float> heights(floors.size());
  std::ranges::transform(floors, heights.begin(), &Floor::mean_y);
  return fail(ambiguity(map, floors, heights));
}

Result<> choose_marker_heights(terrain::Map& map, const nav::Mesh& foot) {
  if (!map.base) return {};
  std::vector<terrain::Marker*> markers{&*map.base};
  for (terrain::Marker& spawn : map.spawns) markers.push_back(&spawn);
  const Result<Island> island =
      has_floors_to_tell_apart(map) ? island_of_markers(map, foot, markers) : Island{};
  if (!island) return fail(island.error());

  for (terrain::Marker* marker : markers) {
    const std::vector<nav::Place> floors = nav::floors_at(foot, marker->at);
    if (marker->y || floors.empty()) continue;
    marker->y = foot.position_of(place_on(*island, foot, marker->at).value_or(floors.front())).y;
  }
  return {};
}

}  // namespace redoubt::defense
