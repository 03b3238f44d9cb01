#include <algorithm>
#include <cmath>
#include <ranges>

#include "server/games/defense/rubble.hpp"
#include "server/games/defense/shapes.hpp"
#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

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

void index_hulls(const Setup& setup, const Progress& progress, const Structures& structures,
                 const Bodies& bodies, const nav::Routes& routes, Traffic& traffic) {
  const auto add = [&](const Hull& hull) {
    setup.level->grid.for_each_near(hull.centre, hull.reach_m() + 1,
                                    [&](PartitionId id) { traffic.hulls.add(id, hull); });
  };
  for (std::uint32_t row = 0; row < bodies.size(); ++row) {
    const Actor& actor = bodies.actors[row];
    if (actor.role == Role::shell || actor.role == Role::thrown_soldier) continue;
    add(hull_of(bodies.rigid[row], row,
                actor.role == Role::wreck && is_rubble(actor, progress.tick)));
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
}

void index_vehicles(const Setup& setup, const Bodies& bodies, Traffic& traffic) {
  traffic.shell_rows.clear();
  traffic.thrown_soldiers = 0;
  for (std::uint32_t row = 0; row < bodies.size(); ++row) {
    const physics::Body& body = bodies.rigid[row];
    const Actor& actor = bodies.actors[row];
    if (actor.role == Role::shell) traffic.shell_rows.push_back(row);
    if (actor.role == Role::thrown_soldier) ++traffic.thrown_soldiers;
    if (actor.role != Role::vehicle) continue;
    traffic.vehicles.add(setup.level->grid.at(flat(body.position)),
                         {body.id, row, body.position, forward_of(body), flat(body.velocity),
                          actor.health, setup.rules->enemies[actor.kind].gait == Gait::flyer});
  }
  traffic.vehicles.seal();
}

void index_sites(const Setup& setup, const Structures& structures, Sites& sites) {
  sites.fixtures.clear();
  for (std::uint32_t row = 0; row < structures.list.size(); ++row) {
    const Structure& structure = structures.list[row];
    sites.bins.add(setup.level->grid.at(centre_of(structure.cell)),
                   {row, at_height(centre_of(structure.cell), structure.y)});
    sites.fixtures.push_back({structure.id, bounds_of(structure, *setup.rules)});
    if (!setup.rules->structures[structure.kind].blocks_fire) continue;
    sites.cover.add(setup.level->grid.at(centre_of(structure.cell)),
                    {structure.id, sites.fixtures.back().box});
  }
  sites.bins.seal();
  sites.cover.seal();
}

void index_slow_areas(const Setup& setup, const Structures& structures, const Boosts& boosts,
                      Sites& sites) {
  for (const Structure& structure : structures.list) {
    const StructureKind& kind = setup.rules->structures[structure.kind];
    if (kind.weapon != Weapon::frost) continue;
    const SlowArea slow_area{centre_of(structure.cell), kind.range_with(boosts.of(structure.id)),
                             1 - kind.slow, kind.targets};
    setup.level->grid.for_each_near(slow_area.centre, slow_area.range_m,
                                    [&](PartitionId id) { sites.slow_areas.add(id, slow_area); });
  }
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

void take_census(const Horde& horde, Census& census) {
  census.soldiers.resize(horde.partitions.size());
  census.occupied.resize(horde.partitions.size());
  std::size_t occupied = 0;
  std::size_t total = 0;
  for (PartitionId id = 0; id < horde.partitions.size(); ++id) {
    const std::size_t soldiers = horde.partitions[id].size();
    census.soldiers[id] = static_cast<std::uint32_t>(soldiers);
    census.occupied[occupied] = id;
    occupied += soldiers > 0 ? 1 : 0;
    total += soldiers;
  }
  census.occupied.resize(occupied);
  census.total = total;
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
                 const Players& players, const Structures& structures, const Bodies& bodies,
                 const Horde& horde, const Mode& mode, const Routes& routes, Sites& sites,
                 Boosts& boosts, Traffic& traffic, Census& census, Obstacles& obstacles,
                 Fork& fork) {
  const auto index_obstacles = [&] {
    const bool new_sites = update_sites(setup, results, structures, sites, obstacles);
    if (new_sites || boosts.is_stale) {
      boosts.update(setup, structures, players, mode.modifiers, sites);
      index_slow_areas(setup, structures, boosts, sites);
    }
    obstacles.may_have_changed =
        update_rubble(setup.level->grid, bodies, progress.tick, obstacles.rubble) || new_sites;
    if (!obstacles.may_have_changed) return;
    obstacles.both.resize(obstacles.structures.size() + obstacles.rubble.size());
    std::ranges::merge(obstacles.structures, obstacles.rubble, obstacles.both.begin(), {},
                       &nav::Obstacle::id, &nav::Obstacle::id);
  };
  fork.invoke([&] { index_hulls(setup, progress, structures, bodies, routes.foot, traffic); },
              [&] { index_vehicles(setup, bodies, traffic); }, [&] { take_census(horde, census); },
              index_obstacles);
}

}  // namespace redoubt::defense
