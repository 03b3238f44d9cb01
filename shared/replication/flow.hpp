// Which way the soldiers of each density square are moving, so that a client can animate a crowd
// that it only has counts of.
#pragma once

#include <array>
#include <cstdint>

#include "shared/replication/format.hpp"

namespace redoubt::replication {

// A byte for each square, in the order of the density channels.
using Flow = std::array<std::uint8_t, kDensityChannels>;

// A region with fewer soldiers is not worth a flow record.
inline constexpr std::size_t kLeastSoldiersForFlow = 32;

// The high four bits are the speed in halves of a metre a second, and the low four the direction,
// in sixteenths of a turn from +x towards +z.
[[nodiscard]] std::uint8_t pack_velocity(Vec2 velocity);
[[nodiscard]] Vec2 unpack_velocity(std::uint8_t packed);

}  // namespace redoubt::replication
