#include "shared/replication/flow.hpp"

#include <numbers>

namespace redoubt::replication {
namespace {

constexpr float kRadiansPerStep = std::numbers::pi_v<float> / 8;
constexpr float kMpsPerStep = 0.5F;

}  // namespace

std::uint8_t pack_velocity(Vec2 velocity) {
  const std::int32_t speed = std::clamp(quantise(length(velocity) / kMpsPerStep), 0, 15);
  const std::int32_t turn = quantise(std::atan2(velocity.z, velocity.x) / kRadiansPerStep);
  return static_cast<std::uint8_t>((speed << 4) | (turn & 15));
}

Vec2 unpack_velocity(std::uint8_t packed) {
  const float radians = static_cast<float>(packed & 15) * kRadiansPerStep;
  return Vec2{std::cos(radians), std::sin(radians)} *
         (static_cast<float>(packed >> 4) * kMpsPerStep);
}

}  // namespace redoubt::replication
