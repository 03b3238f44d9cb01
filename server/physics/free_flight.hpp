// Moves a body that can touch nothing in this tick. It needs no contacts and no solver, so it need
// not enter a Bullet world.
#pragma once

#include "server/physics/body.hpp"
#include "server/physics/scenery.hpp"

namespace redoubt::physics {

// `reach` bounds all that the body could touch, had it no weight.
[[nodiscard]] bool is_clear_of_scenery(const Statics& statics, Box reach);

// As Bullet would: gravity first, and then the move.
void fall_freely(Body& body);

}  // namespace redoubt::physics
