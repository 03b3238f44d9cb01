// Where a moving solid touches one convex piece, or will before the step is over.
//
// A contact that lies ahead has a gap, which Bullet's solver lets close but no further. That is
// what stops a fast body at a thin floor, without Bullet's own continuous collision detection.
#pragma once

#include <vector>

#include "server/physics/geometry.hpp"

namespace redoubt::physics {

// Both points are where they lie at the start of the step.
struct Contact {
  Vec3 on_mover;
  Vec3 on_other;
  Vec3 normal;  // towards the mover
  float gap_m;  // negative where they overlap
};

using Contacts = std::vector<Contact>;

// Each appends its contacts. `travel` is the mover's displacement in this step, relative to the
// other.
void collide(const Solid& mover, Vec3 travel, const Solid& other, Contacts& contacts);
void collide(const Solid& mover, Vec3 travel, const Triangle& triangle, Contacts& contacts);

}  // namespace redoubt::physics
