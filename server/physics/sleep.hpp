// When a body may sleep, and what wakes it.
//
// Each step leaves in the body a digest of its own state and of the bodies and fixtures around it.
// The next compares, so any change wakes it, and the plain data is all that has to be remembered.
#pragma once

#include <cstdint>

#include "server/physics/body.hpp"

namespace redoubt::physics {

// An order-independent digest of what is near a body.
struct Surroundings {
  std::uint32_t digest = 0;

  void add(EntityId neighbour);
  void add(const Box& fixture);
};

[[nodiscard]] bool is_slow(const Body& body);

// Before a step: whether it has lain still and undisturbed for long enough to sleep. If it was
// disturbed, the wait starts again.
[[nodiscard]] bool check_settled(Body& body, Surroundings surroundings);

// After a step in which it was awake.
void note_motion(Body& body, const Shape& shape, Surroundings surroundings);

void put_to_sleep(Body& body, Surroundings surroundings);

}  // namespace redoubt::physics
