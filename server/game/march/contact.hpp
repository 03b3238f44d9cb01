// Where the horde meets the rigid bodies: each pushes the other, and soldiers hack at wrecks.
#pragma once

#include "server/game/caches.hpp"
#include "server/game/march/kernels.hpp"
#include "server/game/messages.hpp"
#include "server/game/rules.hpp"

namespace redoubt::game {

// Turns aside the steps that would end in the hull, and returns what those soldiers do to it.
[[nodiscard]] Shove meet_hull(const Hull& hull, const Rules& rules, Troop& troop, Strides& strides);

}  // namespace redoubt::game
