// How tightly a horde is packed.
#pragma once

#include "server/games/defense/horde.hpp"

namespace redoubt::bench {

// Counted in squares of 4 m.
struct Density {
  float mean_per_m2 = 0;  // round the average soldier, so empty ground does not count
  float most_per_m2 = 0;
};

[[nodiscard]] Density density_of(const defense::Horde& horde);

}  // namespace redoubt::bench
