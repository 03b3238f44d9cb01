// What selling a structure pays, and when it is refused.
#pragma once

#include <cstdint>

#include "server/game/rules.hpp"
#include "server/game/state.hpp"

namespace redoubt::game {

[[nodiscard]] std::int32_t refund_for(const Structure& structure, const Rules& rules, Phase phase);

// Whether an enemy has been on the field too long. It may look at every one. Once false, it stays
// so until Progress::last_overdue changes.
[[nodiscard]] bool any_enemy_is_overdue(const Progress& progress, const Horde& horde,
                                        const Bodies& bodies);

}  // namespace redoubt::game
