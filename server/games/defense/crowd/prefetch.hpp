// Prefetches the memory that moving a small partition will touch. With hundreds of matches on a
// core it is evicted between ticks, and the cache misses cost more than the move.
#pragma once

#include "server/games/defense/horde.hpp"
#include "server/nav/tile.hpp"

namespace redoubt::defense {

void prefetch_partition(const PartitionSoldiers& soldiers, const nav::Tile& tile);

// Call it a little later than prefetch_columns(), since it reads a column.
void prefetch_polygons(const PartitionSoldiers& soldiers, const nav::Tile& tile);

}  // namespace redoubt::defense
