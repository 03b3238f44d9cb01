// The few contacts that stand for all that a body touches of the ground, mesh, blocks and fixtures.
#pragma once

#include "server/physics/contacts.hpp"
#include "server/physics/scenery.hpp"

namespace redoubt::physics {

// Replaces the contacts. The solid is about to travel so far, and to turn by so many radians about
// the map's axes.
void find_scenery_contacts(const Statics& statics, const Solid& solid, Vec3 travel, Vec3 turn,
                           Contacts& contacts);

}  // namespace redoubt::physics
