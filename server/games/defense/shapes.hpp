// The sizes and masses of the game's bodies and structures.
#pragma once

#include <array>

#include "server/games/defense/rules.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

inline constexpr float kSoldierRadiusM = 0.4F;
inline constexpr float kSoldierHeightM = 1.8F;
inline constexpr float kFlyingHeightM = 7;

namespace shape {
enum Id : physics::ShapeId { vehicle, wreck, crate, ball, heavy_ball, shell, thrown_soldier };
}  // namespace shape

inline constexpr Vec3 kVehicleHalfM{0.9F, 0.55F, 1.3F};

// By shape::Id. Crates and balls exist to load benchmarks, so they never sleep.
inline constexpr std::array<physics::Shape, 7> kShapes{{
    {.half_extents_m = kVehicleHalfM, .mass_kg = 1500, .friction = 0.15F, .never_sleeps = true},
    {.half_extents_m = kVehicleHalfM, .mass_kg = 700, .friction = 0.8F},
    {.half_extents_m = Vec3{0.5F}, .mass_kg = 10, .never_sleeps = true},
    {.form = physics::Form::sphere,
     .half_extents_m = Vec3{0.5F},
     .mass_kg = 10,
     .never_sleeps = true},
    {.form = physics::Form::sphere,
     .half_extents_m = Vec3{0.5F},
     .mass_kg = 200,
     .never_sleeps = true},
    {.form = physics::Form::sphere, .half_extents_m = Vec3{0.2F}, .mass_kg = 8, .projectile = true},
    {.half_extents_m = {0.3F, 0.8F, 0.3F}, .mass_kg = 80, .friction = 0.9F, .restitution = 0.2F},
}};

// The smallest axis-aligned box round the body.
inline Box bounds_of(const physics::Body& body) {
  const Vec3 half = kShapes[body.shape].half_extents_m;
  const Vec3 reach = glm::abs(body.rotation * Vec3{half.x, 0, 0}) +
                     glm::abs(body.rotation * Vec3{0, half.y, 0}) +
                     glm::abs(body.rotation * Vec3{0, 0, half.z});
  return {body.position - reach, body.position + reach};
}

// It reaches a little into the ground, so that nothing slips under it on a slope.
inline Box bounds_of(const Structure& structure, const Rules& rules) {
  const Vec2 half{kCellM / 2, kCellM / 2};
  return {at_height(centre_of(structure.cell) - half, structure.y - 0.4F),
          at_height(centre_of(structure.cell) + half,
                    structure.y + rules.structures[structure.kind].height_m)};
}

}  // namespace redoubt::defense
