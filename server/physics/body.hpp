// Rigid bodies as plain data. These are authoritative; Bullet's worlds are a cache of them.
#pragma once

#include <cstdint>
#include <numbers>

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::physics {

inline constexpr float kGravityMps2 = 9.81F;
inline constexpr float kMaxSpeedMps = 300;  // anything faster is slowed to this
// Bullet turns a body by no more than this in a step, whatever its spin.
inline constexpr float kMaxTurnRadians = std::numbers::pi_v<float> / 4;

using ShapeId = std::uint16_t;

enum class Form : std::uint8_t { box, sphere };

struct Shape {
  Form form = Form::box;
  Vec3 half_extents_m{0.5F};  // a sphere's radius is x
  float mass_kg = 10;
  float friction = 0.6F;
  float restitution = 0;
  bool never_sleeps = false;
  // Stops at its first contact, at any speed, and does not collide with other projectiles.
  bool projectile = false;
};

inline constexpr std::uint32_t kNoWorld = UINT32_MAX;

// Between steps the owner may add, remove and reorder bodies, and change any field of the first
// group. A changed body wakes.
struct Body {
  EntityId id = kNoEntity;
  ShapeId shape = 0;
  Vec3 position{};  // of its centre
  Quat rotation = kUpright;
  Vec3 velocity{};
  Vec3 spin{};  // radians a second, about the map's axes

  // Kept by the simulation. A checkpoint must hold these too.
  std::uint32_t world = kNoWorld;  // the Bullet world that holds it
  std::uint32_t digest = 0;        // of itself and its neighbours, so that a change shows
  std::uint16_t slow_ticks = 0;    // how long it has been nearly still
  bool asleep = false;
  bool touching = false;  // it touched something during the last step
};

// A box that never moves, but comes and goes: a tower or a wall.
struct Fixture {
  EntityId id = kNoEntity;
  Box box;
};

}  // namespace redoubt::physics
