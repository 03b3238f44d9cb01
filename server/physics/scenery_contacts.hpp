// Reduces a body's contacts with the ground, mesh, blocks and fixtures to a representative few.
#pragma once

#include "server/physics/contacts.hpp"
#include "server/physics/scenery.hpp"

namespace redoubt::physics {

// Replaces `contacts`. The solid is about to move by `travel` and rotate by `turn`, in radians
// about the map's axes.
void find_scenery_contacts(const Statics& statics, const Solid& solid, Vec3 travel, Vec3 turn,
                           Contacts& contacts);

}  // namespace redoubt::physics
