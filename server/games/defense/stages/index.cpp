#include <algorithm>
#include <cmath>
#include <ranges>

#include "server/games/defense/shapes.hpp"
#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

// A body that has kept still this long is carved out of the soldiers' navmesh.
constexpr Tick kRestTicks = to_ticks(0.7F);
// A vehicle in a queue stops and starts all the time, so it takes longer.
constexpr Tick kStalledTicks = to_ticks(4);
// Each partition's rubble is brought up to date about as often as routes can be solved for it.
// Partitions take turns, in ticks that have no snapshot or hash.
constexpr Tick kRubbleTicks = nav::Router::kMaxRubbleSteps + 1;
constexpr Tick kRubbleTurns = 8;

bool is_rubble(const Actor& actor, Tick now) {
  const Tick rested = now - actor.rest_since;
  return (actor.role == Role::wreck && rested >= kRestTicks) ||
         (actor.role == Role::vehicle && rested >= kStalledTicks);
}

Vec2 forward_of(const physics::Body& body) {
  const Vec2 forward = direction(flat(body.rotation * Vec3{0, 0, 1}));
  return forward == Vec2{} ? Vec2{0, 1} : forward;
}

Hull hull_of(const physics::Body& body, std::uint32_t row, bool breakable) {
  const physics::Shape& shape = kShapes[body.shape];
  const Vec3 half = shape.half_extents_m;
  return {row,
          flat(body.position),
          forward_of(body),
          half.z,
          half.x,
          body.position.y - half.y,
          body.position.y + half.y,
          flat(body.velocity),
          shape.mass_kg,
          breakable};
}

void index_traffic(const Setup& setup, const Progress& progress, const Structures& structures,
                   const Bodies& bodies, const nav::Routes& routes, Traffic& traffic) {
  const PartitionGrid& grid = setup.level->grid;
  const auto add = [&](const Hull& hull) {
    grid.for_each_near(hull.centre, hull.reach_m() + 1,
                       [&](PartitionId id) { traffic.hulls.add(id, hull); });
  };
  traffic.shells = 0;
  for (std::uint32_t row = 0; row < bodies.size(); ++row) {
    const physics::Body& body = bodies.rigid[row];
    const Actor& actor = bodies.actors[row];
    if (actor.role == Role::shell) ++traffic.shells;
    if (actor.role == Role::shell || actor.role == Role::thrown_soldier) continue;
    const Hull hull =
        hull_of(body, row, actor.role == Role::wreck && is_rubble(actor, progress.tick));
    add(hull);
    if (actor.role == Role::vehicle) {
      traffic.vehicles.add(grid.at(hull.centre),
                           {body.id, row, body.position, hull.forward, hull.velocity, actor.health,
                            setup.rules->enemies[actor.kind].gait == Gait::flyer});
    }
  }
  // Ids rise, so the structures that are not carved yet are the last ones.
  for (const Structure& structure : std::views::reverse(structures.list)) {
    if (std::ranges::binary_search(routes.obstacles, structure.id, {}, &nav::Obstacle::id)) break;
    const Box box = bounds_of(structure, *setup.rules);
    add({.centre = centre_of(structure.cell),
         .half_length_m = kCellM / 2,
         .half_width_m = kCellM / 2,
         .bottom_y = box.min.y,
         .top_y = box.max.y});
  }
  traffic.hulls.seal();
  traffic.vehicles.seal();
}

void index_sites(const Setup& setup, const Structures& structures, Sites& sites) {
  sites.fixtures.clear();
  for (std::uint32_t row = 0; row < structures.list.size(); ++row) {
    const Structure& structure = structures.list[row];
    sites.bins.add(setup.level->grid.at(centre_of(structure.cell)),
                   {row, at_height(centre_of(structure.cell), structure.y)});
    sites.fixtures.push_back({structure.id, bounds_of(structure, *setup.rules)});
    const StructureKind& kind = setup.rules->structures[structure.kind];
    if (kind.weapon != Weapon::frost) continue;
    const SlowArea slow_area{centre_of(structure.cell), kind.range_m, 1 - kind.slow, kind.targets};
    setup.level->grid.for_each_near(slow_area.centre, slow_area.range_m,
                                    [&](PartitionId id) { sites.slow_areas.add(id, slow_area); });
  }
  sites.bins.seal();
  sites.slow_areas.seal();
}

// Only a command or a demolition changes what is indexed of the structures.
bool update_sites(const Setup& setup, const CommandResults& results, const Structures& structures,
                  Sites& sites, Obstacles& obstacles) {
  const std::pair standing{structures.list.size(),
                           structures.list.empty() ? kNoEntity : structures.list.back().id};
  if (std::exchange(sites.indexed, standing) == standing && results.list.empty()) return false;
  index_sites(setup, structures, sites);
  obstacles.structures.clear();
  for (const physics::Fixture& fixture : sites.fixtures)
    obstacles.structures.push_back({fixture.id, fixture.box});
  return true;
}

bool update_rubble(const PartitionGrid& grid, const Bodies& bodies, Tick now,
                   Obstacles& obstacles) {
  const Tick turn = now % kRubbleTicks / 2;
  if (now % 2 != 0 || turn >= kRubbleTurns) return false;
  const auto is_due = [&](const Box& box) { return grid.at(flat(box.min)) % kRubbleTurns == turn; };

  thread_local std::vector<nav::Obstacle> rubble;
  rubble.clear();
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    const Actor& actor = bodies.actors[row];
    if (is_rubble(actor, now) && is_due(actor.rest_box))
      rubble.push_back({bodies.rigid[row].id, actor.rest_box, true});
  }
  std::ranges::sort(rubble, {}, &nav::Obstacle::id);
  const auto updated = std::ssize(rubble);
  for (const nav::Obstacle& old : obstacles.rubble) {
    const bool has_moved = std::ranges::binary_search(rubble.begin(), rubble.begin() + updated,
                                                      old.id, {}, &nav::Obstacle::id);
    if (!is_due(old.box) && !has_moved) rubble.push_back(old);
  }
  std::ranges::sort(rubble, {}, &nav::Obstacle::id);
  if (rubble == obstacles.rubble) return false;
  obstacles.rubble = rubble;
  return true;
}

void take_census(const Horde& horde, Census& census) {
  census.soldiers.resize(horde.partitions.size());
  std::ranges::transform(horde.partitions, census.soldiers.begin(), [](const auto& soldiers) {
    return static_cast<std::uint32_t>(soldiers.size());
  });
}

}  // namespace

const Site* Sites::nearest(const PartitionGrid& grid, Vec3 point, float reach_m) const {
  const Site* best = nullptr;
  float best_squared = square(reach_m);
  grid.for_each_near(flat(point), reach_m, [&](PartitionId id) {
    for (const Site& site : bins.in(id)) {
      const float squared = length_squared(flat(site.foot - point)) + square(site.foot.y - point.y);
      if (squared >= best_squared) continue;
      best_squared = squared;
      best = &site;
    }
  });
  return best;
}

void index_world(const Setup& setup, const Progress& progress, const CommandResults& results,
                 const Structures& structures, const Bodies& bodies, const Horde& horde,
                 const Routes& routes, Sites& sites, Traffic& traffic, Census& census,
                 Obstacles& obstacles, Fork& fork) {
  fork.each(3, [&](std::size_t task) {
    if (task == 0) index_traffic(setup, progress, structures, bodies, routes.foot, traffic);
    if (task == 1) take_census(horde, census);
    if (task != 2) return;
    const bool new_sites = update_sites(setup, results, structures, sites, obstacles);
    if (!update_rubble(setup.level->grid, bodies, progress.tick, obstacles) && !new_sites) return;
    obstacles.both.resize(obstacles.structures.size() + obstacles.rubble.size());
    std::ranges::merge(obstacles.structures, obstacles.rubble, obstacles.both.begin(), {},
                       &nav::Obstacle::id, &nav::Obstacle::id);
  });
}

}  // namespace redoubt::defense
