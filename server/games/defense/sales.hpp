// What selling a structure pays, and when it is refused.
#pragma once

#include <cstdint>

#include "server/games/defense/rules.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

[[nodiscard]] std::int32_t refund_for(const Structure& structure, const Rules& rules, Phase phase);

// Whether any enemy has been on the field too long. May scan every enemy. Once false, it stays
// false until Progress::last_overdue changes.
[[nodiscard]] bool any_enemy_is_overdue(const Progress& progress, const Horde& horde,
                                        const Bodies& bodies);

}  // namespace redoubt::defense
