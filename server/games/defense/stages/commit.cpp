#include <algorithm>
#include <cmath>

#include "server/games/defense/shapes.hpp"
#include "server/games/defense/stages/stages.hpp"
#include "shared/core/random.hpp"

namespace redoubt::defense {
namespace {

constexpr float kRestSlackM = 0.2F;
constexpr std::size_t kTrackNs = 100;
constexpr Tick kMinFlightTicks = to_ticks(0.3F);
constexpr Tick kMaxFlightTicks = to_ticks(8);
constexpr float kLandingSpeedMps = 1.5F;
constexpr float kLandingReachM = 3;
// A vehicle that has neither moved nor fired for this long is abandoned, so every wave ends.
constexpr Tick kAbandonTicks = to_ticks(15);

Vec3 random_spin(Random random, float limit) {
  return {random.between(-limit, limit), random.between(-limit, limit),
          random.between(-limit, limit)};
}

void track_rest(const physics::Body& body, Actor& actor, Tick now) {
  if (body.asleep || (actor.role != Role::vehicle && actor.role != Role::wreck)) return;
  const Box box = bounds_of(body);
  const Vec3 drift =
      glm::max(glm::abs(box.min - actor.rest_box.min), glm::abs(box.max - actor.rest_box.max));
  if (std::max({drift.x, drift.y, drift.z}) <= kRestSlackM) return;
  actor.rest_box = box;
  actor.rest_since = now;
}

// Decides, body by body, which stay in the world.
struct BodyRemover {
  const Setup& setup;
  Tick now;
  const nav::Routes& foot_routes;
  Horde& horde;
  Casualties& casualties;

  bool keeps(physics::Body& body, Actor& actor) {
    const bool fell_off = body.position.y < setup.level->abyss_y;
    switch (actor.role) {
      case Role::vehicle:
        return keeps_vehicle(body, actor, fell_off);
      case Role::wreck:
        return !fell_off && actor.health > 0 &&
               now - actor.born < to_ticks(setup.rules->wreck_lifetime_s);
      case Role::shell:
        return !body.touching && now - actor.born < kMaxFlightTicks;
      case Role::thrown_soldier:
        return keeps_flying(body, actor);
      case Role::crate:
      case Role::ball:
        break;
    }
    return !fell_off;
  }

  void report(const physics::Body& body, const Actor& actor, Fate fate) {
    casualties.add(setup.level->grid.count(),
                   {body.id, actor.kind, fate, kNoPlayer, body.position});
  }

  bool keeps_vehicle(physics::Body& body, Actor& actor, bool fell_off) {
    if (actor.health > 0) {
      const bool flies = setup.rules->enemies[actor.kind].gait == Gait::flyer;
      const Vec3 point =
          flies ? at_height(flat(body.position), setup.level->base.y) : body.position;
      if (has_reached_base(*setup.level, point, kVehicleHalfM.z)) {
        report(body, actor, Fate::arrived);
        return false;
      }
      if (!fell_off && now < std::max(actor.rest_since, actor.reloaded_at) + kAbandonTicks)
        return true;
      report(body, actor, Fate::strayed);
    }
    actor.role = Role::wreck;
    actor.health = actor.max_health = setup.rules->wreck_health;
    actor.born = now;
    body.shape = shape::wreck;
    body.velocity.y += 4;
    body.spin += random_spin(Random(setup.seed, now, body.id), 2.5F);
    return true;
  }

  bool keeps_flying(const physics::Body& body, const Actor& actor) {
    const Tick age = now - actor.born;
    const bool landed = age >= kMinFlightTicks && (body.touching || body.asleep) &&
                        glm::length(body.velocity) < kLandingSpeedMps;
    if (!landed && age < kMaxFlightTicks) return true;
    if (actor.health <= 0) return false;

    const Vec3 feet{body.position.x, bounds_of(body).min.y, body.position.z};
    if (const std::optional<nav::Place> place = foot_routes.mesh.nearest(feet, kLandingReachM)) {
      horde.partitions[place->ref.tile].add({body.id,
                                             actor.kind,
                                             foot_routes.mesh.position_of(*place),
                                             {},
                                             actor.health,
                                             actor.max_health,
                                             place->ref.polygon});
    } else {
      report(body, actor, Fate::strayed);
    }
    return false;
  }
};

// A lob that comes down where the target will be, if it keeps its course.
Vec3 launch_velocity(const TowerShot& shot) {
  const float flight_s = 1.1F + (distance(flat(shot.muzzle), flat(shot.target.position)) / 40);
  const Vec3 impact = shot.target.position + at_height(shot.target.velocity * flight_s, -0.5F);
  // The integrator applies gravity before moving, which loses one tick's worth of height.
  return (impact - shot.muzzle) / flight_s +
         Vec3{0, physics::kGravityMps2 * (flight_s + kTickSeconds) / 2, 0};
}

}  // namespace

void commit_bodies(const Setup& setup, const Progress& progress, const Routes& routes,
                   const TowerShots& shots, const Throws& throws, Bodies& bodies, Horde& horde,
                   Ids& ids, Casualties& casualties, Fork& fork) {
  const Tick now = progress.tick;
  fork.each(
      bodies.size(), [](std::size_t /*row*/) { return kTrackNs; },
      [&](std::size_t row) { track_rest(bodies.rigid[row], bodies.actors[row], now); });
  BodyRemover reaper{setup, now, routes.foot, horde, casualties};
  for (std::size_t row = bodies.size(); row-- > 0;) {
    if (!reaper.keeps(bodies.rigid[row], bodies.actors[row])) bodies.remove(row);
  }

  for (const TowerShot& shot : shots.list) {
    if (setup.rules->structures[shot.kind].weapon != Weapon::cannon) continue;
    bodies.add({.id = ids.take(),
                .shape = shape::shell,
                .position = shot.muzzle,
                .velocity = launch_velocity(shot)},
               {.role = Role::shell,
                .kind = shot.kind,
                .owner = shot.owner,
                .born = now,
                .damage_boost = shot.boost.damage});
  }

  throws.for_each([&](const Throw& thrown) {
    const Soldier& soldier = thrown.soldier;
    bodies.add({.id = soldier.id,
                .shape = shape::thrown_soldier,
                .position = soldier.position + Vec3{0, (kSoldierHeightM / 2) + 0.2F, 0},
                .velocity = thrown.velocity,
                .spin = random_spin(Random(setup.seed, now, soldier.id), 6)},
               {.role = Role::thrown_soldier,
                .kind = soldier.kind,
                .health = soldier.health,
                .max_health = soldier.max_health,
                .born = now});
  });
}

}  // namespace redoubt::defense
