// Everything needed to resume a match from one tick, as plain data and as bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"
#include "server/nav/obstacle.hpp"
#include "shared/core/fork.hpp"
#include "shared/core/result.hpp"

namespace redoubt::defense {

// Stored by engine::save_state(), so add fields only at the ends of these structs and those in
// them.
struct Checkpoint {
  State state;
  nav::RouterRecord foot_routes;
  nav::RouterRecord vehicle_routes;
};

// Hashes every field, so a field added to the state is covered without being listed anywhere.
[[nodiscard]] std::uint64_t hash_of(const State& state, const nav::RouterRecord& foot_routes,
                                    const nav::RouterRecord& vehicle_routes, Fork& fork);

// Replaces the bytes.
void encode(const Checkpoint& checkpoint, game::Bytes& bytes);
[[nodiscard]] game::Bytes encode(const Checkpoint& checkpoint);
[[nodiscard]] Result<Checkpoint> decode_checkpoint(game::ByteView bytes);

// Whether every kind, seat, shape and partition that it names exists in the setup.
[[nodiscard]] Result<> check_fit(const Checkpoint& checkpoint, const Setup& setup);

}  // namespace redoubt::defense
