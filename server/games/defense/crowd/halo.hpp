// How a troop sees the soldiers just across its borders, while their own troops are moving.
#pragma once

#include <vector>

#include "server/games/defense/caches.hpp"

namespace redoubt::defense {

void copy_rim(const Troop& troop, Vec2 corner, Rim& rim);

// Replaces `strangers` with the soldiers of other troops who may touch this one's.
void gather_strangers(const PartitionGrid& grid, PartitionId id, const Rims& rims,
                      std::vector<Vec3>& strangers);

}  // namespace redoubt::defense
