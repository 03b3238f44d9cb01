// Tells whether this program can run commands that another recorded.
#pragma once

#include <cstdint>

namespace redoubt::defense {

// The hash of the reference battles, seeded with a number that is raised by hand. Bullet, Recast
// and libm can differ from machine to machine, which a number alone would not show. The first call
// plays the battles.
[[nodiscard]] std::uint64_t simulation_version();

}  // namespace redoubt::defense
