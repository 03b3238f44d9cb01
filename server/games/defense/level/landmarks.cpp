#include "server/games/defense/level/landmarks.hpp"

#include <algorithm>

#include "server/games/defense/level/level.hpp"
#include "server/nav/field.hpp"
#include "server/nav/survey.hpp"

namespace redoubt::defense {
namespace {

constexpr std::size_t kSpawnCount = 3;
constexpr float kWantedRouteM = 110;
constexpr float kLeastApartM = kBaseRadiusM + kSpawnRadiusM;

// Each polygon's centre, and a point inside each of its corners.
std::vector<nav::Place> sample(const nav::Mesh& mesh, std::span<const nav::PolygonRef> island) {
  std::vector<nav::Place> places;
  for (const nav::PolygonRef ref : island) {
    const nav::Polygon& polygon = mesh.polygon(ref);
    places.push_back({ref, polygon.centre});
    for (const Vec2 corner : std::span(polygon.corners).first(polygon.corner_count)) {
      places.push_back(
          {ref, corner + no_longer_than((polygon.centre - corner) * 0.5F, kSpawnRadiusM)});
    }
  }
  return places;
}

// Near the island's centre of area, with room all round if any such place has it.
nav::Place choose_base(const nav::Mesh& mesh, std::span<const nav::PolygonRef> island,
                       std::vector<nav::Place> places) {
  constexpr std::size_t kCandidates = 400;
  constexpr float kWorthOfRoom = 4;  // metres from the centre, for each metre of room
  const float island_m2 = nav::area_m2(mesh, island);
  Vec2 centre;
  for (const nav::PolygonRef& ref : island)
    centre += mesh.polygon(ref).centre * (nav::area_m2(mesh, {&ref, 1}) / island_m2);

  std::ranges::stable_sort(places, {},
                           [&](nav::Place place) { return distance(place.at, centre); });
  places.resize(std::min(places.size(), kCandidates));
  return std::ranges::min(places, {}, [&](nav::Place place) {
    float cramp_m = 0;
    for (const Vec2 way : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}}) {
      const Vec2 edge = place.at + way * kBaseRadiusM;
      cramp_m += distance(mesh.walk(place, edge).at, edge);
    }
    return distance(place.at, centre) + (cramp_m * kWorthOfRoom);
  });
}

}  // namespace

std::optional<Landmarks> choose_landmarks(const nav::Mesh& mesh,
                                          std::span<const nav::PolygonRef> island) {
  std::vector<nav::Place> places = sample(mesh, island);
  if (places.empty()) return std::nullopt;
  const nav::Place base = choose_base(mesh, island, places);
  std::erase_if(places,
                [&](nav::Place place) { return distance(place.at, base.at) < kLeastApartM; });
  if (places.empty()) return std::nullopt;

  const nav::Field field = nav::solve_field(mesh, base);
  const auto route_m = [&](nav::Place place) {
    const nav::Heading& heading = field[mesh.number_of(place.ref)];
    return distance(place.at, heading.anchor) + heading.anchor_to_goal_m;
  };
  const nav::Place first = std::ranges::min(
      places, {}, [&](nav::Place place) { return std::abs(route_m(place) - kWantedRouteM); });
  std::erase_if(places, [&](nav::Place place) {
    return std::abs(route_m(place) - route_m(first)) > route_m(first) / 4;
  });

  Landmarks landmarks{mesh.position_of(base), {mesh.position_of(first)}};
  const auto from_spawns_m = [&](nav::Place place) {
    float nearest_m = nav::kNoRoute;
    for (const Vec3& spawn : landmarks.spawns)
      nearest_m = std::min(nearest_m, distance(place.at, flat(spawn)));
    return nearest_m;
  };
  while (landmarks.spawns.size() < kSpawnCount) {
    const nav::Place farthest = std::ranges::max(places, {}, from_spawns_m);
    if (from_spawns_m(farthest) < kLeastApartM) break;
    landmarks.spawns.push_back(mesh.position_of(farthest));
  }
  return landmarks;
}

}  // namespace redoubt::defense
