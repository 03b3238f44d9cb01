// Tells whether this program can run commands that another recorded.
#pragma once

#include <cstdint>

namespace redoubt::store {

// The hash of a short battle, seeded with a number that is raised by hand. Bullet, Recast and libm
// can differ from host to host, which a number alone would not show. The first call runs the
// battle.
[[nodiscard]] std::uint64_t simulation_version();

}  // namespace redoubt::store
