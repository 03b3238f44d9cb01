// The numbers that name things in a match, and its clock.
#pragma once

#include <cstdint>

namespace redoubt {

using Tick = std::uint32_t;
// Enemies, bodies and structures share one sequence of ids, which starts at 1.
using EntityId = std::uint32_t;
// A seat in a match, from 0.
using PlayerId = std::uint8_t;
// A position in the rules' list of enemies or of structures.
using KindId = std::uint8_t;
using PartitionId = std::uint32_t;

inline constexpr EntityId kNoEntity = 0;
inline constexpr PlayerId kNoPlayer = 255;

inline constexpr Tick kTicksPerSecond = 30;
inline constexpr float kTickSeconds = 1.0F / kTicksPerSecond;

// To the nearest tick. Seconds are not negative.
constexpr Tick to_ticks(float seconds) {
  return (static_cast<Tick>(seconds * 2 * kTicksPerSecond) + 1) / 2;
}

}  // namespace redoubt
