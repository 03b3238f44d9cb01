// Scalar reference for how one soldier chooses its velocity. The kernels vectorize the same.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "server/nav/field.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::defense {

// A soldier moves every tick, but steers only at the snapshot rate.
inline constexpr Tick kSteeringTicks = 2;
inline constexpr float kAgility = 0.6F;  // the share of a change of velocity made in one steering

// Soldiers nearer than this push each other apart.
inline constexpr float kPersonalSpaceM = 0.8F;
// Normalizes the weight of a neighbour at distance zero to one.
inline constexpr float kWeightScale = 1 / square(square(kPersonalSpaceM));
inline constexpr float kPushPerSecond = 6;
inline constexpr float kMaxPushSpeedMps = 2;
// Soldiers slow down in a crowd, unless it is behind them. Otherwise a jam would compress without
// limit.
inline constexpr float kSlowingPerM = 1.8F;
inline constexpr float kUsualGapM = 0.25F;
inline constexpr float kSlowestShare = 0.03F;
// A blocked soldier stops creeping as its crowding nears this, at about seven a square metre.
// Otherwise the whole depth of a vast jam would press on its front. It still sidesteps, since that
// is all that parts soldiers who stand on the very same spot.
inline constexpr float kJammedCrowding = 4;
// Blocked soldiers sidestep, alternating left and right, so a jam pins nobody to a wall.
inline constexpr float kSidleShare = 0.75F;
inline constexpr std::uint32_t kSidleTicks = 64;  // a power of two
// In a crowd, each soldier rounds corners at its own radius. Otherwise every corner would be a
// bottleneck as narrow as a door.
inline constexpr float kMaxCornerRadiusM = 10;
inline constexpr float kCornerRadiusPerCrowding = 5 * kWeightScale;
inline constexpr float kMostOfExit = 0.45F;
inline constexpr float kTinyM2 = 1e-12F;

// The neighbours' summed effect on a soldier, before kWeightScale.
struct Jostle {
  Vec2 push;
  float crowding = 0;

  // `offset` runs from the neighbour to the soldier.
  void add(Vec3 offset) {
    const float squared = square(offset.x) + square(offset.z) + square(offset.y);
    const float weight = square(std::max(square(kPersonalSpaceM) - squared, 0.0F));
    push += flat(offset) * weight;
    crowding += weight;
  }
};

inline constexpr std::uint32_t kScramble = 0x9E3779B1U;

// Within 8% of its kind's speed, so that a column spreads out as it marches.
constexpr float own_speed_mps(float kind_speed_mps, EntityId id) {
  return kind_speed_mps * (0.92F + (static_cast<float>((id * kScramble) >> 24U) * (0.16F / 255)));
}

inline float sidle_of(EntityId id, Tick tick) {
  return ((((id * kScramble) >> 16U) + tick) & kSidleTicks) == 0 ? kSidleShare : -kSidleShare;
}

// A crowd that gave way to the ends of an exit in the open would show the shape of the tiles.
inline float max_corner_radius_at(const nav::Heading& heading) {
  return heading.is_in_the_open ? 0 : kMaxCornerRadiusM;
}

inline float corner_radius_m(const nav::Heading& heading, EntityId id, float crowding) {
  return static_cast<float>(((id * kScramble) >> 8U) & 255U) *
         (max_corner_radius_at(heading) * (1.0F / 255)) *
         std::min(crowding * kCornerRadiusPerCrowding, 1.0F);
}

// Chebyshev length, which needs no square root.
inline float spread_of(Vec2 offset) { return std::max(std::abs(offset.x), std::abs(offset.z)); }

// The direction through the exit, narrowed by the corner radius. A soldier already closer
// to a corner keeps its current distance.
inline Vec2 way_through(const nav::Heading& heading, Vec2 at, float corner_radius) {
  const auto [first, last] = heading.exit;
  const Vec2 along = last - first;
  const float per_m = 1 / (spread_of(along) + kTinyM2);
  const auto share_from = [&](Vec2 corner) {
    return std::min(std::min(spread_of(corner - at), corner_radius) * per_m, kMostOfExit);
  };
  const nav::Window exit{first + along * share_from(first), last - along * share_from(last)};
  const Vec2 way = exit.aim(at, heading.anchor) - at;
  return way * (1 / std::sqrt(length_squared(way) + kTinyM2));
}

inline Vec2 next_velocity(Vec2 velocity, Vec2 way, float speed_mps, float sidle, Jostle jostle) {
  const float pressure_m = (jostle.crowding * kUsualGapM) - dot(jostle.push, way);
  const float room = std::clamp(kJammedCrowding - (jostle.crowding * kWeightScale), 0.0F, 1.0F);
  const float held =
      std::clamp(pressure_m * (kWeightScale * kSlowingPerM), 0.0F, 1 - (kSlowestShare * room));
  const Vec2 pace = (way * (1 - held) + Vec2{way.z, -way.x} * (sidle * square(held))) * speed_mps;
  const Vec2 push = jostle.push * (kWeightScale * kPushPerSecond);
  const float limit = std::min(kMaxPushSpeedMps / std::sqrt(length_squared(push) + kTinyM2), 1.0F);
  return velocity + (pace + push * limit - velocity) * kAgility;
}

}  // namespace redoubt::defense
