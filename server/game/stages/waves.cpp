#include <algorithm>
#include <cmath>
#include <utility>

#include "server/game/shapes.hpp"
#include "server/game/stages/stages.hpp"
#include "server/game/timetable.hpp"
#include "shared/core/random.hpp"

namespace redoubt::game {
namespace {

constexpr int kPlacementTries = 64;

// A turn about y from +z to the given direction, by half-angle identities rather than libm.
Quat facing(Vec2 way) {
  if (way == Vec2{}) return kUpright;
  const float cosine = std::clamp(way.z, -1.0F, 1.0F);
  return {std::sqrt((1 + cosine) / 2), 0, std::copysign(std::sqrt((1 - cosine) / 2), way.x), 0};
}

struct Spawner {
  const Setup& setup;
  const Routes& routes;
  Tick now;
  Horde& horde;
  Bodies& bodies;
  Ids& ids;
  Tally& tally;

  // The random numbers of the entity that is made next.
  [[nodiscard]] Random dice() const { return Random(setup.seed, now, ids.last + 1); }

  // Walking there from the spawn keeps an enemy on the spawn's side of every wall.
  static std::optional<nav::Place> near(const nav::Mesh& mesh, Vec3 spawn, Random& random) {
    constexpr float kScatterM = kSpawnRadiusM * 0.7F;
    const std::optional<nav::Place> centre = mesh.locate(spawn);
    if (!centre) return std::nullopt;
    return mesh.walk(*centre, centre->at + Vec2{random.between(-kScatterM, kScatterM),
                                                random.between(-kScatterM, kScatterM)});
  }

  // Any place with a route to the base, or nothing if too little of the map has one.
  [[nodiscard]] std::optional<nav::Place> anywhere(const nav::Routes& over, Random& random) const {
    const Vec2 size = setup.level->terrain->size_m;
    for (int attempt = 0; attempt < kPlacementTries; ++attempt) {
      const Vec2 point{random.between(0, size.x), random.between(0, size.z)};
      const auto id = static_cast<std::uint16_t>(over.mesh.grid().at(point));
      const std::vector<nav::Outline>& outlines = over.mesh.tile(id).outlines;
      for (std::size_t i = 0; i < outlines.size(); ++i) {
        const nav::PolygonRef ref{id, static_cast<std::uint16_t>(i)};
        if (outlines[i].contains(point) && over.heading(ref).has_route())
          return nav::Place{ref, point};
      }
    }
    return std::nullopt;
  }

  void add_soldier(KindId kind, float health_scale, nav::Place place) {
    const float health = setup.rules->enemies[kind].health * health_scale;
    horde.troops[place.ref.tile].add({ids.take(),
                                      kind,
                                      routes.foot.mesh.position_of(place),
                                      {},
                                      health,
                                      health,
                                      place.ref.polygon});
    ++tally.spawned;
  }

  // Its position is given on the ground, and it drops from just above.
  void add_body(physics::Body body, Actor actor) {
    body.id = ids.take();
    body.position.y += kShapes[body.shape].half_extents_m.y + 0.4F;
    actor.born = actor.reloaded_at = actor.rest_since = now;
    actor.rest_box = bounds_of(body);
    bodies.add(body, actor);
  }

  void add_vehicle(KindId kind, float health_scale, Vec3 position, Vec2 way) {
    const float health = setup.rules->enemies[kind].health * health_scale;
    add_body({.shape = shape::vehicle, .position = position, .rotation = facing(direction(way))},
             {.role = Role::vehicle, .kind = kind, .health = health, .max_health = health});
    ++tally.spawned;
  }

  void add_vehicle(KindId kind, float health_scale, nav::Place place) {
    add_vehicle(kind, health_scale, routes.vehicle.mesh.position_of(place),
                routes.vehicle.heading(place.ref).aim(place.at) - place.at);
  }

  [[nodiscard]] bool has_room_for_vehicle(nav::Place place) const {
    return std::ranges::none_of(bodies.rigid, [&](const physics::Body& body) {
      return length_squared(flat(body.position) - place.at) < square(2.5F * kVehicleHalfM.z);
    });
  }

  // Enemies take the spawns in turn. A vehicle passes on to the next spawn that has a lane for it.
  void enter(KindId kind, float health_scale, std::size_t turn) {
    const std::vector<Spawn>& spawns = setup.level->spawns;
    Random random = dice();
    if (setup.rules->enemies[kind].gait == Gait::foot) {
      if (const auto place = near(routes.foot.mesh, spawns[turn % spawns.size()].at, random))
        add_soldier(kind, health_scale, *place);
      return;
    }
    if (setup.rules->enemies[kind].gait == Gait::flyer) {
      const Vec3 scatter{random.between(-1, 1), 0, random.between(-1, 1)};
      const Vec3 at = spawns[turn % spawns.size()].at + scatter * kSpawnRadiusM;
      add_vehicle(kind, health_scale, at + Vec3{0, kFlyingHeightM, 0},
                  flat(setup.level->base - at));
      return;
    }
    std::optional<nav::Place> place;
    for (std::size_t attempt = 0;
         attempt < kPlacementTries && !(place && has_room_for_vehicle(*place)); ++attempt) {
      const std::optional<Vec3>& at = spawns[(turn + attempt) % spawns.size()].vehicles_at;
      if (at) place = near(routes.vehicle.mesh, *at, random);
    }
    if (place) add_vehicle(kind, health_scale, *place);
  }

  void send_wave(const DueWave& due, Tick age, float health_scale) {
    const std::uint64_t spread = due.spread();
    if (age >= spread) return;
    for (const WaveGroup& group : due.wave->groups) {
      const auto due_before = [&](std::uint64_t tick) {
        return ((group.count * tick) + spread - 1) / spread;
      };
      for (std::uint64_t i = due_before(age); i < due_before(age + 1); ++i)
        enter(group.kind, health_scale * due.health_scale, i);
    }
  }

  void top_up(const SteadyLoad& load) {
    std::size_t soldiers = horde.size();
    std::size_t vehicles = 0;
    std::size_t props = 0;
    for (const Actor& actor : bodies.actors) {
      soldiers += static_cast<std::size_t>(actor.role == Role::thrown_soldier && actor.health > 0);
      vehicles += static_cast<std::size_t>(actor.role == Role::vehicle);
      props += static_cast<std::size_t>(actor.role == Role::crate || actor.role == Role::ball);
    }
    for (; soldiers < load.enemies; ++soldiers) scatter(Gait::foot);
    for (; vehicles < load.vehicles; ++vehicles) scatter(Gait::vehicle);
    for (; props < load.props; ++props) scatter_prop(props % 2 == 0);
  }

  void scatter(Gait gait) {
    const std::vector<EnemyKind>& kinds = setup.rules->enemies;
    const auto kind =
        static_cast<KindId>(std::ranges::find(kinds, gait, &EnemyKind::gait) - kinds.begin());
    if (kind == kinds.size()) return;
    Random random = dice();
    const std::optional<nav::Place> place =
        anywhere(gait == Gait::foot ? routes.foot : routes.vehicle, random);
    if (!place) {
      enter(kind, 1, ids.last);
    } else if (gait == Gait::foot) {
      add_soldier(kind, 1, *place);
    } else {
      add_vehicle(kind, 1, *place);
    }
  }

  void scatter_prop(bool crate) {
    Random random = dice();
    if (const std::optional<nav::Place> place = anywhere(routes.foot, random)) {
      add_body({.shape = crate ? shape::crate : shape::ball,
                .position = routes.foot.mesh.position_of(*place)},
               {.role = crate ? Role::crate : Role::ball});
    }
  }
};

float match_health_scale(const Setup& setup, const Players& players) {
  const auto extra_players =
      std::max<std::ptrdiff_t>(0, std::ranges::count(players.seats, true, &Player::seated) - 1);
  return (1 + (setup.rules->health_per_extra_player * static_cast<float>(extra_players))) *
         setup.rules->difficulty_scales[static_cast<std::size_t>(setup.difficulty)] *
         setup.level->dressing.enemy_health;
}

}  // namespace

void spawn_enemies(const Setup& setup, const Routes& routes, Progress& progress, Players& players,
                   Horde& horde, Bodies& bodies, Ids& ids, Tally& tally) {
  Spawner spawner{setup, routes, progress.tick, horde, bodies, ids, tally};
  if (setup.load) {
    spawner.top_up(*setup.load);
    return;
  }
  if (progress.phase != Phase::running) return;

  const Rules& rules = *setup.rules;
  if (progress.tick % to_ticks(rules.patience_s) == 0)
    progress.last_overdue = std::exchange(progress.next_overdue, ids.last);
  const Tick now = progress.elapsed - 1;  // the clock has already counted this tick
  for (std::uint32_t number = 0;; ++number) {
    const std::optional<DueWave> due = wave_number(rules, number);
    if (!due || now < due->start) break;
    if (number == progress.wave) {
      ++progress.wave;
      players.all_earn(due->wave->credits);
    }
    spawner.send_wave(*due, now - due->start, match_health_scale(setup, players));
  }
}

}  // namespace redoubt::game
