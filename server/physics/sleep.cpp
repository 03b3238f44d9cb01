#include "server/physics/sleep.hpp"

#include <array>
#include <span>

#include "shared/core/hash.hpp"

namespace redoubt::physics {
namespace {

constexpr float kSlowMps = 0.1F;
constexpr float kSlowRadiansPerSecond = 0.2F;
constexpr std::uint16_t kTicksToSleep = kTicksPerSecond / 2;

template <class Value, std::size_t count>
std::uint32_t digest_of(const std::array<Value, count>& values, std::uint64_t seed = 0) {
  return static_cast<std::uint32_t>(hash_bytes(std::as_bytes(std::span(values)), seed));
}

std::uint32_t digest_of(const Body& body, Surroundings surroundings) {
  const Quat& q = body.rotation;
  // Adding zero makes a negative zero positive: a push of nothing is no change.
  return surroundings.digest +
         digest_of(std::array{body.position + 0.0F, body.velocity + 0.0F, body.spin + 0.0F,
                              Vec3{q.x, q.y, q.z}, Vec3{q.w, static_cast<float>(body.shape), 0}});
}

}  // namespace

void Surroundings::add(EntityId neighbour) { digest += digest_of(std::array{neighbour}); }

void Surroundings::add(const Box& fixture) {
  digest += digest_of(std::array{fixture.min, fixture.max});
}

bool is_slow(const Body& body) {
  return glm::dot(body.velocity, body.velocity) < square(kSlowMps) &&
         glm::dot(body.spin, body.spin) < square(kSlowRadiansPerSecond);
}

bool check_settled(Body& body, Surroundings surroundings) {
  if (body.slow_ticks > 0 && body.digest != digest_of(body, surroundings)) body.slow_ticks = 0;
  return body.slow_ticks >= kTicksToSleep;
}

void note_motion(Body& body, const Shape& shape, Surroundings surroundings) {
  body.asleep = false;
  if (shape.never_sleeps || !is_slow(body)) {
    body.slow_ticks = 0;
    body.digest = 0;
    return;
  }
  if (body.slow_ticks < kTicksToSleep) ++body.slow_ticks;
  body.digest = digest_of(body, surroundings);
}

void put_to_sleep(Body& body, Surroundings surroundings) {
  body.asleep = true;
  body.velocity = {};
  body.spin = {};
  body.digest = digest_of(body, surroundings);
}

}  // namespace redoubt::physics
