// Finds ground near the base that looks fit to build on, from nothing but what Welcome tells.
#pragma once

#include <vector>

#include "protocol/messages_generated.h"
#include "shared/core/grid.hpp"
#include "shared/core/random.hpp"

namespace redoubt::loadtest {

struct Site {
  Cell cell;
  float y = 0;  // which floor
};

// Cells that can be walked to from the base and are not reserved. Level, open ground comes first,
// since a build there is hardly ever refused; within that, the order is random.
[[nodiscard]] std::vector<Site> survey(const wire::MapInfo& map, Random& random);

}  // namespace redoubt::loadtest
