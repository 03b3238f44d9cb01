#include <algorithm>
#include <array>

#include "server/games/defense/crowd/contact.hpp"
#include "server/games/defense/crowd/halo.hpp"
#include "server/games/defense/crowd/kernels.hpp"
#include "server/games/defense/crowd/steering.hpp"
#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

// A soldier that finds itself inside a new structure steps out to ground this near, or dies.
constexpr float kRescueReachM = 8;
constexpr float kStrikeReachM = 2.4F;  // to the structure's centre
// A soldier with no route and nothing to strike dies after this long, so every wave ends.
constexpr float kStrandedLifeS = 20;
// This many small partitions fit in the cache at once.
constexpr std::size_t kPrefetchedPartitions = 100;

struct Scratch {
  std::vector<Vec3> halo_soldiers;
  Crowd crowd;
  Strides strides;
};

// One partition's move. The kernels do the common case, and the exceptions are handled here.
struct March {
  const Setup& setup;
  const Progress& progress;
  const nav::Routes& routes;
  const Sites& sites;
  PartitionId id;
  PartitionSoldiers& soldiers;
  Strides& strides;
  std::vector<Departure>& departures;
  std::vector<Casualty>& casualties;
  std::vector<Strike>& strikes;

  [[nodiscard]] nav::PolygonRef polygon_of(std::uint32_t row) const {
    return {static_cast<std::uint16_t>(id), soldiers.polygon[row]};
  }

  void find_headings(std::span<const float> kind_speeds_mps) {
    const std::span headings(
        routes.field.data() + routes.mesh.number_of({static_cast<std::uint16_t>(id), 0}),
        routes.mesh.tile(id).polygons.size());
    look_up_headings(soldiers, headings, kind_speeds_mps, strides);
    for (const std::uint32_t row : strides.exceptions)
      strides.set_heading(row, exceptional_heading(row));
  }

  void apply_slows(std::span<const float> kind_speeds_mps) {
    for (const SlowArea& slow_area : sites.slow_areas.in(id)) {
      for (const std::uint32_t row :
           find_rows(soldiers, Side::inside, slow_area.centre, slow_area.range_m)) {
        const float chilled_mps = kind_speeds_mps[soldiers.kind[row]] *
                                  slow_area.share_at(flat(soldiers.position(row)), false);
        strides.kind_speed_mps[row] = std::min(strides.kind_speed_mps[row], chilled_mps);
      }
    }
  }

  nav::Heading exceptional_heading(std::uint32_t row) {
    const auto straight_to = [](Vec3 point) {
      return nav::Heading{{flat(point), flat(point)}, flat(point)};
    };
    if (soldiers.polygon[row] == kLost) {
      const std::optional<nav::Place> place = routes.mesh.locate(soldiers.position(row));
      if (!place || place->ref.tile != id) return straight_to(soldiers.position(row));
      soldiers.polygon[row] = place->ref.polygon;
    }
    const nav::Heading& heading = routes.heading(polygon_of(row));
    if (heading.has_route()) return heading;
    break_out(row);
    return straight_to(setup.level->base);
  }

  // An enclosed soldier heads straight for the base and strikes whatever blocks it.
  void break_out(std::uint32_t row) {
    const EnemyKind& kind = setup.rules->enemies[soldiers.kind[row]];
    const Tick reload = std::max(kSteeringTicks, to_ticks(kind.reload_s));
    if ((progress.tick + soldiers.id[row]) % reload >= kSteeringTicks || progress.over()) return;
    const Site* site = sites.nearest(setup.level->grid, soldiers.position(row), kStrikeReachM);
    if (site != nullptr && kind.damage > 0) {
      strikes.push_back({site->row, kind.damage});
      return;
    }
    const float loss =
        soldiers.max_health[row] * static_cast<float>(reload) * kTickSeconds / kStrandedLifeS;
    if (soldiers.health[row] > loss) {
      soldiers.health[row] -= loss;
    } else {
      retire(row, Fate::strayed);
    }
  }

  void take_steps() {
    step_within_polygons(soldiers, routes.mesh.tile(id), strides);
    for (const std::uint32_t row : strides.exceptions) {
      const Vec2 from = flat(soldiers.position(row));
      const std::optional<nav::Place> start =
          soldiers.polygon[row] == kLost
              ? routes.mesh.nearest(soldiers.position(row), kRescueReachM)
              : nav::Place{polygon_of(row), from};
      if (!start) {
        retire(row, Fate::strayed);
      } else if (start->at != from) {
        put(row, *start);
      } else {
        walk(row, *start);
      }
    }
  }

  void walk(std::uint32_t row, nav::Place start) {
    const Vec2 to{strides.to_x[row], strides.to_z[row]};
    const nav::Place place = soldiers.jostled[row] != 0
                                 ? routes.mesh.walk(start, to)
                                 : nav::walk_onward(routes.mesh, routes.field, start, to);
    if (place.at != to) {  // it met a wall
      soldiers.vx[row] = (place.at.x - start.at.x) * kTicksPerSecond;
      soldiers.vz[row] = (place.at.z - start.at.z) * kTicksPerSecond;
    }
    put(row, place);
  }

  void put(std::uint32_t row, nav::Place place) {
    soldiers.x[row] = place.at.x;
    soldiers.y[row] = routes.mesh.position_of(place).y;
    soldiers.z[row] = place.at.z;
    soldiers.polygon[row] = place.ref.polygon;
    if (place.ref.tile != id) departures.push_back({row, place.ref.tile});
  }

  void note_arrivals() {
    const Level& level = *setup.level;
    if (distance(level.grid.corner_of(id), flat(level.base)) > 2 * kPartitionM) return;
    for (const std::uint32_t row :
         find_rows(soldiers, Side::inside, flat(level.base), kBaseRadiusM)) {
      if (has_reached_base(level, soldiers.position(row))) retire(row, Fate::arrived);
    }
  }

  void retire(std::uint32_t row, Fate fate) {
    if (soldiers.health[row] <= 0) return;
    soldiers.health[row] = 0;
    casualties.push_back(
        {soldiers.id[row], soldiers.kind[row], fate, kNoPlayer, soldiers.position(row)});
    departures.push_back({row});
  }
};

}  // namespace

void march_horde(const Setup& setup, const Progress& progress, const Routes& routes,
                 const Sites& sites, const Traffic& traffic, Horde& horde, Halos& halos,
                 Departures& departures, Casualties& casualties, Shoves& shoves, Strikes& strikes,
                 Fork& fork) {
  const PartitionGrid& grid = setup.level->grid;
  std::array<float, kMaxKinds> kind_speeds_mps{};
  std::ranges::transform(setup.rules->enemies, kind_speeds_mps.begin(), &EnemyKind::speed_mps);

  if (grid.count() <= kPrefetchedPartitions)
    std::ranges::for_each(horde.partitions, prefetch_columns);

  // Partitions see each other only through these copies, so each can then move in place.
  fork.each(grid.count(), [&](std::size_t id) {
    prefetch_polygons(horde.partitions[id], routes.foot.mesh.tile(static_cast<PartitionId>(id)));
    copy_halo(horde.partitions[id], grid.corner_of(static_cast<PartitionId>(id)), halos[id]);
  });

  fork.each(grid.count(), [&](std::size_t index) {
    thread_local Scratch scratch;
    auto& [halo_soldiers, crowd, strides] = scratch;
    const auto id = static_cast<PartitionId>(index);
    PartitionSoldiers& soldiers = horde.partitions[id];
    March march{setup,
                progress,
                routes.foot,
                sites,
                id,
                soldiers,
                strides,
                departures.open(id),
                casualties.open(id),
                strikes.open(id)};
    std::vector<Shove>& shoved = shoves.open(id);
    if (soldiers.size() == 0) return;

    strides.make_room(soldiers.size());
    // Partitions steer on alternate ticks in a checkerboard pattern, which balances the load.
    if ((progress.tick + grid.column_of(id) + grid.row_of(id)) % kSteeringTicks == 0) {
      march.find_headings(kind_speeds_mps);
      march.apply_slows(kind_speeds_mps);
      follow_ground(soldiers, routes.foot.mesh.tile(id), strides);
      gather_halo_soldiers(grid, id, halos, halo_soldiers);
      crowd.line_up(grid.corner_of(id), soldiers, halo_soldiers);
      jostle(soldiers, crowd, strides);
      choose_ways(soldiers, strides);
      accelerate(soldiers, progress.tick, strides);
    }
    plan_steps(soldiers, strides);
    for (const Hull& hull : traffic.hulls.in(id)) {
      const Shove shove = meet_hull(hull, *setup.rules, soldiers, strides);
      if (shove.impulse_ns != Vec2{} || shove.damage > 0) shoved.push_back(shove);
    }
    march.take_steps();
    march.note_arrivals();
  });
}

}  // namespace redoubt::defense
