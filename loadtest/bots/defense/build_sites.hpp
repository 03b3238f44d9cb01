// Finds ground near the base that looks fit to build on, using only the map in the Welcome.
#pragma once

#include <vector>

#include "protocol/messages_generated.h"
#include "shared/core/grid.hpp"
#include "shared/core/random.hpp"

namespace redoubt::loadtest::defense {

struct BuildSite {
  Cell cell;
  float y = 0;  // which floor
};

// Cells that can be walked to from the base and are not reserved. Level, open ground comes first,
// since a build there is hardly ever refused; within that, the order is random.
[[nodiscard]] std::vector<BuildSite> find_build_sites(const wire::MapInfo& map, Random& random);

}  // namespace redoubt::loadtest::defense
