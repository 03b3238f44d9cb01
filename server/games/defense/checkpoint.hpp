// All that a match needs to go on from one tick, as plain data and as bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"
#include "server/nav/obstacle.hpp"
#include "shared/core/result.hpp"

namespace redoubt::defense {

inline constexpr Tick kCheckpointTicks = 30 * kTicksPerSecond;

struct Checkpoint {
  State state;
  nav::RouterRecord foot_routes;
  nav::RouterRecord vehicle_routes;
};

// Of every field, so a field added to the state is covered without being listed anywhere.
[[nodiscard]] std::uint64_t hash_of(const State& state, const nav::RouterRecord& foot_routes,
                                    const nav::RouterRecord& vehicle_routes);

[[nodiscard]] std::vector<std::byte> encode(const Checkpoint& checkpoint);
[[nodiscard]] Result<Checkpoint> decode_checkpoint(std::span<const std::byte> bytes);

// Whether every kind, seat, shape and partition that it names exists in the setup.
[[nodiscard]] Result<> check_fit(const Checkpoint& checkpoint, const Setup& setup);

}  // namespace redoubt::defense
