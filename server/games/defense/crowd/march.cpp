#include "server/games/defense/crowd/march.hpp"

#include <algorithm>
#include <memory>

#include "server/games/defense/crowd/kernels.hpp"
#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/crowd/steering.hpp"

namespace redoubt::defense {
namespace {

// A soldier that finds itself inside a new structure steps out to ground this near, or dies.
constexpr float kRescueReachM = 8;
constexpr float kStrikeReachM = 2.4F;  // to the structure's centre
// A soldier with no route and nothing to strike dies after this long, so every wave ends.
constexpr float kStrandedLifeS = 20;

// The kernels do the common case, and the exceptions are handled here.
struct BlockMarch : MarchContext {
  const SoldierBlock& soldiers;
  Strides& strides;
  MarchResult& result;

  void run() {
    if (crowd != nullptr) steer();
    plan_steps(soldiers, strides);
    for (std::size_t i = 0; i < hull_groups.size(); ++i) {
      meet_hulls(hull_groups[i], *setup.rules, soldiers, strides,
                 std::span(result.shoves).subspan(i * HullGroup::kMaxHulls));
    }
    take_steps();
    note_arrivals();
  }

  void steer() {
    find_headings();
    for (const SlowArea& area : sites.slow_areas.in(partition)) {
      if (reaches(area.targets, /*flyer=*/false))
        slow_down(soldiers.points(), area.centre, area.range_m, area.speed_share, strides);
    }
    follow_ground(soldiers, routes.mesh.tile(partition), strides);
    look_up_jostles(soldiers, *crowd, strides);
    choose_ways(soldiers, strides);
    accelerate(soldiers, progress.tick, strides);
  }

  [[nodiscard]] nav::PolygonRef polygon_of(std::uint32_t row) const {
    return {static_cast<std::uint16_t>(partition), soldiers.polygon[row]};
  }

  void find_headings() {
    look_up_speeds(soldiers, kind_speeds_mps, strides);
    for (const std::uint32_t row : look_up_headings(soldiers, headings(), strides))
      strides.set_heading(row, exceptional_heading(row));
  }

  nav::Heading exceptional_heading(std::uint32_t row) {
    const auto straight_to = [](Vec3 point) {
      return nav::Heading{{flat(point), flat(point)}, flat(point)};
    };
    if (soldiers.polygon[row] == kLost) {
      const std::optional<nav::Place> place = routes.mesh.locate(soldiers.position(row));
      if (!place || place->ref.tile != partition) return straight_to(soldiers.position(row));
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
      result.strikes.push_back({site->row, kind.damage});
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
    for (const std::uint32_t row :
         step_within_polygons(soldiers, routes.mesh.tile(partition), strides)) {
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
    if (place.ref.tile != partition)
      result.departures.push_back({soldiers.first_row + row, place.ref.tile});
  }

  void note_arrivals() {
    const Level& level = *setup.level;
    if (distance(level.grid.corner_of(partition), flat(level.base)) > 2 * kPartitionM) return;
    for (const std::uint32_t row :
         find_rows(soldiers.points(), Area::inside, flat(level.base), kBaseRadiusM)) {
      if (has_reached_base(level, soldiers.position(row))) retire(row, Fate::arrived);
    }
  }

  void retire(std::uint32_t row, Fate fate) {
    if (soldiers.health[row] <= 0) return;
    soldiers.health[row] = 0;
    result.casualties.push_back(
        {soldiers.id[row], soldiers.kind[row], fate, kNoPlayer, soldiers.position(row)});
    result.departures.push_back({soldiers.first_row + row});
  }
};

Strides& strides_of_this_thread() {
  thread_local const auto strides = std::make_unique<Strides>();
  return *strides;
}

}  // namespace

nav::Heading exceptional_heading(const MarchContext& context, const SoldierBlock& soldiers,
                                 std::uint32_t row, MarchResult& result) {
  return BlockMarch{context, soldiers, strides_of_this_thread(), result}.exceptional_heading(row);
}

void march(const MarchContext& context, const SoldierBlock& soldiers, MarchResult& result) {
  result.clear(context.hulls.size());
  BlockMarch{context, soldiers, strides_of_this_thread(), result}.run();
}

}  // namespace redoubt::defense
