#include "server/games/rally/course.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <mutex>
#include <utility>

#include "server/games/rally/game.hpp"
#include "server/games/rally/rally.hpp"
#include "server/physics/raycast.hpp"

namespace redoubt::rally {
namespace {

constexpr nav::Agent kCarAgent{.radius_voxels = 4, .climb_voxels = 3, .max_slope_degrees = 30};
constexpr float kSiteClearanceM = 1;  // beyond the agent's radius
// Room for a full match under the bundled rules.
constexpr std::size_t kLeastSites = 40;
constexpr float kLeastFlatness = 0.94F;  // the cosine of 20 degrees
constexpr float kAbyssDepthM = 25;

Vec3 point_of(const terrain::Marker& marker, const terrain::Terrain& terrain) {
  const float ground_y = terrain.ground.empty() ? 0 : terrain.ground.height_at(marker.at);
  return at_height(marker.at, marker.y.value_or(ground_y));
}

// The navmesh's heights are approximate, so each point is dropped onto the true surface.
std::vector<Vec3> find_sites(const nav::Pathfinder& pathfinder, const physics::Scenery& scenery) {
  constexpr Vec3 kAbove{0, 1.5F, 0};
  constexpr Vec3 kDrop{0, -3.5F, 0};
  std::vector<Vec3> sites;
  for (const Vec3 point : pathfinder.sample(kSiteSpacingM, kSiteClearanceM)) {
    const std::optional<physics::Hit> hit = cast_ray(scenery, point + kAbove, kDrop);
    if (hit && hit->fraction > 0 && hit->normal.y >= kLeastFlatness) {
      sites.push_back(point + kAbove + (kDrop * hit->fraction));
    }
  }
  return sites;
}

// By the map's first two spawns, or its base and its spawn, or else as far apart as they can be.
std::vector<Vec3> choose_homes(const terrain::Map& map, const std::vector<Vec3>& sites) {
  const auto from = [](Vec3 point) {
    return [point](Vec3 site) { return glm::distance(site, point); };
  };
  std::vector<terrain::Marker> markers = map.spawns;
  if (map.base) markers.push_back(*map.base);
  if (markers.size() >= 2) {
    const Vec3 first = std::ranges::min(sites, {}, from(point_of(markers[0], map.terrain)));
    const Vec3 second = std::ranges::min(sites, {}, from(point_of(markers[1], map.terrain)));
    if (glm::distance(first, second) >= 4 * kHomeRadiusM) return {first, second};
  }
  const Vec3 first = std::ranges::max(sites, {}, from(sites.front()));
  return {first, std::ranges::max(sites, {}, from(first))};
}

}  // namespace

Result<std::shared_ptr<const Course>> Course::bake(const terrain::Map& map, Fork& fork,
                                                   const game::LoadProgress& progress) {
  std::mutex mutex;
  std::size_t done = 0;
  const auto tile_done = [&] {
    const std::scoped_lock lock(mutex);
    if (progress) progress(++done, PartitionGrid::covering(map.terrain.size_m).count());
  };
  const auto base = map.base ? std::optional(point_of(*map.base, map.terrain)) : std::nullopt;
  Result<nav::Pathfinder> paths =
      nav::Pathfinder::bake(map.terrain, kCarAgent, base, fork, tile_done);
  if (!paths) return fail(map.source, paths.error().cause, paths.error().remedy);

  const auto terrain = std::make_shared<const terrain::Terrain>(map.terrain);
  auto ground = std::make_shared<const physics::Scenery>(terrain);
  std::vector<Vec3> open_sites = find_sites(*paths, *ground);
  if (open_sites.size() < kLeastSites) {
    const auto area_m2 = [](std::size_t count) {
      return static_cast<float>(count) * square(kSiteSpacingM);
    };
    return fail(
        map.source,
        fmt::format("the map has nowhere to drive: cars need {:.0f} square metres of connected "
                    "open ground, and it has about {:.0f}",
                    area_m2(kLeastSites), area_m2(open_sites.size())),
        "ground counts if it slopes less than 20 degrees and is 3 m from any wall or drop");
  }
  std::vector<Vec3> homes = choose_homes(map, open_sites);
  stream::MapInfo info{map.name, terrain,          map.dressing, base.value_or(homes.front()),
                       0,        std::move(homes), kHomeRadiusM};
  return std::make_shared<const Course>(std::move(info), std::move(*paths), std::move(ground),
                                        std::move(open_sites));
}

Course::Course(stream::MapInfo map, nav::Pathfinder paths,
               std::shared_ptr<const physics::Scenery> ground, std::vector<Vec3> open_sites)
    : Level(game_type(), std::move(map)),
      pathfinder(std::move(paths)),
      scenery(std::move(ground)),
      sites(std::move(open_sites)) {
  site_index.build(sites, size_m(), std::identity());
  abyss_y = std::ranges::min(sites, {}, [](Vec3 site) { return site.y; }).y - kAbyssDepthM;
}

Result<std::unique_ptr<game::Game>> Course::create_game(const game::Settings& settings) const {
  const game::RulesText& text = settings.rules.front();
  return parse_rules(text, text.name).and_then([&](Rules rules) {
    return Game::create({*this, std::move(rules), settings.seed, settings.difficulty});
  });
}

std::optional<Vec3> Course::site_near(Vec3 place, const std::function<bool(Vec3)>& accept) const {
  constexpr float kSameSideM = 40;
  const auto is_accepted = [&](std::uint32_t site) { return accept(sites[site]); };
  std::optional<std::uint32_t> best =
      site_index.nearest(place, kSameSideM, [&](std::uint32_t site) {
        return is_accepted(site) && pathfinder.has_straight_path(place, sites[site]);
      });
  if (!best) best = site_index.nearest(place, PointIndex::kAnywhereM, is_accepted);
  return best ? std::optional(sites[*best]) : std::nullopt;
}

std::vector<std::vector<Vec3>> Course::roads() const {
  constexpr std::size_t kMaxCorners = 64;
  std::vector<Vec3> road;
  pathfinder.find_path(home_of(1), home_of(2), kMaxCorners, road);
  road.insert(road.begin(), home_of(1));
  return {road};
}

}  // namespace redoubt::rally
