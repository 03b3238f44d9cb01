// Wrecks and stalled vehicles that have kept still for long enough to be carved out of the
// soldiers' navmesh.
#pragma once

#include <vector>

#include "server/games/defense/state.hpp"
#include "server/nav/obstacle.hpp"

namespace redoubt::defense {

[[nodiscard]] bool is_rubble(const Actor& actor, Tick now);

// Updates the list, which is sorted by id, for the partitions that are due. Returns whether it
// changed.
bool update_rubble(const PartitionGrid& grid, const Bodies& bodies, Tick now,
                   std::vector<nav::Obstacle>& listed);

}  // namespace redoubt::defense
