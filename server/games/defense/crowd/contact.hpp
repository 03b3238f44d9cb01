// Where the horde meets the rigid bodies: each pushes the other, and soldiers hack at wrecks.
#pragma once

#include "server/games/defense/caches.hpp"
#include "server/games/defense/crowd/kernels.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/rules.hpp"

namespace redoubt::defense {

// Deflects steps that would end inside the hull, and returns the soldiers' effect on it.
[[nodiscard]] Shove meet_hull(const Hull& hull, const Rules& rules, PartitionSoldiers& soldiers,
                              Strides& strides);

}  // namespace redoubt::defense
