// Prefetches the memory that moving a partition of a few soldiers will touch.
#pragma once

#include "server/games/defense/horde.hpp"
#include "server/nav/router.hpp"

namespace redoubt::defense {

void prefetch_partition(const PartitionSoldiers& soldiers, const nav::Tile& tile);

// Call it a little later than prefetch_partition(), since it reads what that fetches.
void prefetch_polygons(const PartitionSoldiers& soldiers, const nav::Routes& routes,
                       PartitionId id);

}  // namespace redoubt::defense
