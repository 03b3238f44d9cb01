// How one soldier chooses its velocity, written plainly. The kernels do the same, bit for bit, for
// many at once.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::game {

// Soldiers nearer than this push each other apart.
inline constexpr float kPersonalSpaceM = 0.8F;
inline constexpr float kPushSofteningM2 = 0.01F;  // keeps the push finite at no distance
// Pushes are summed as integers, so the order of the neighbours and the vector width do not matter.
inline constexpr float kPushUnits = 4096;
inline constexpr float kPushSpeedMps = 2.5F / kPushUnits;
inline constexpr float kMaxPushSpeedMps = 3;
// Soldiers slow down when pressed from ahead. If they did not, a jam would pack without limit.
inline constexpr float kSlowingPerPush = 1.4F / kPushUnits;
inline constexpr float kSlowestShare = 0.03F;
inline constexpr float kAgility = 0.35F;  // the share of a change of velocity made in one tick
inline constexpr float kTinyM2 = 1e-12F;

// What its neighbours do to a soldier.
struct Jostle {
  std::int32_t push_x = 0;
  std::int32_t push_z = 0;
  std::int32_t from_ahead = 0;

  // `offset` runs from the neighbour to the soldier. One in the very same place adds nothing.
  void add(Vec3 offset, Vec2 way) {
    const float squared = square(offset.x) + square(offset.z) + square(offset.y);
    const float weight = std::max(square(kPersonalSpaceM) - squared, 0.0F) * kPushUnits /
                         (squared + kPushSofteningM2);
    const Vec2 push = flat(offset) * weight;
    push_x += static_cast<std::int32_t>(push.x);
    push_z += static_cast<std::int32_t>(push.z);
    from_ahead -= static_cast<std::int32_t>(std::min(dot(push, way), 0.0F));
  }

  friend bool operator==(Jostle, Jostle) = default;
};

inline Vec2 way_towards(Vec2 aim, Vec2 position) {
  const Vec2 offset = aim - position;
  return offset * (1 / std::sqrt(length_squared(offset) + kTinyM2));
}

// Within 8% of its kind's speed, so that a column spreads out as it marches.
constexpr float own_speed_mps(float kind_speed_mps, EntityId id) {
  const auto share = static_cast<float>(static_cast<std::int32_t>((id * 0x9E3779B1U) >> 24U));
  return kind_speed_mps * (0.92F + (share * (0.16F / 255)));
}

inline Vec2 next_velocity(Vec2 velocity, Vec2 way, float speed_mps, Jostle jostle) {
  const float pace =
      speed_mps *
      std::max(1 - (static_cast<float>(jostle.from_ahead) * kSlowingPerPush), kSlowestShare);
  const Vec2 push =
      Vec2{static_cast<float>(jostle.push_x), static_cast<float>(jostle.push_z)} * kPushSpeedMps;
  const float limit = std::min(kMaxPushSpeedMps / std::sqrt(length_squared(push) + kTinyM2), 1.0F);
  return velocity + (way * pace + push * limit - velocity) * kAgility;
}

}  // namespace redoubt::game
