// Bullet's rigid bodies, which are pooled and take on the plain data of one Body after another.
#pragma once

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <memory>

#include "server/physics/body.hpp"

namespace redoubt::physics {

// Any thread may call it.
[[nodiscard]] std::unique_ptr<btRigidBody> make_rigid_body();

void load(btRigidBody& rigid, const Body& body, const Shape& shape);
void store(const btRigidBody& rigid, Body& body);

}  // namespace redoubt::physics
