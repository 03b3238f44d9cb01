// How a partition sees the soldiers just across its borders, while their own partitions are moving.
#pragma once

#include <vector>

#include "server/games/defense/caches.hpp"

namespace redoubt::defense {

// Copies the soldiers who may touch those of a partition that steers in this tick.
void copy_halo(const PartitionGrid& grid, PartitionId id, const PartitionSoldiers& soldiers,
               bool steers, Halos& halos);

// Replaces `halo_soldiers` with the soldiers of other partitions who may touch this one's.
void gather_halo_soldiers(const PartitionGrid& grid, PartitionId id, const Halos& halos,
                          std::vector<Vec3>& halo_soldiers);

}  // namespace redoubt::defense
