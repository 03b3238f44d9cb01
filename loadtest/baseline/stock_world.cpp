#include "loadtest/baseline/stock_world.hpp"

#include "shared/core/check.hpp"
#include "shared/core/ids.hpp"

namespace redoubt::baseline {

// Bullet would otherwise search every pair once for each body.
StockWorld::~StockWorld() {
  struct DropPair final : btOverlapCallback {
    bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
  } drop;
  broadphase_.getOverlappingPairCache()->processAllOverlappingPairs(&drop, &dispatcher_);
}

btRigidBody& StockWorld::add_static(btCollisionShape& shape, const btVector3& at) {
  return add(make_body(shape, at, 0));
}

btRigidBody& StockWorld::add_kinematic(btCollisionShape& shape, const btVector3& at) {
  btRigidBody& body = make_body(shape, at, 0);
  body.setCollisionFlags(body.getCollisionFlags() | btCollisionObject::CF_KINEMATIC_OBJECT);
  body.setActivationState(DISABLE_DEACTIVATION);
  return add(body);
}

btRigidBody& StockWorld::add_dynamic(btCollisionShape& shape, const btVector3& at, float mass_kg) {
  btRigidBody& body = make_body(shape, at, mass_kg);
  body.setActivationState(DISABLE_DEACTIVATION);
  return add(body);
}

void StockWorld::tick(int substeps) {
  const int steps =
      world_.stepSimulation(kTickSeconds, substeps, kTickSeconds / static_cast<float>(substeps));
  REDOUBT_CHECK(steps == substeps);
}

btRigidBody& StockWorld::make_body(btCollisionShape& shape, const btVector3& at, float mass_kg) {
  btVector3 inertia(0, 0, 0);
  if (mass_kg > 0) shape.calculateLocalInertia(mass_kg, inertia);
  motions_.emplace_back(btTransform(btQuaternion::getIdentity(), at));
  return bodies_.emplace_back(mass_kg, &motions_.back(), &shape, inertia);
}

btRigidBody& StockWorld::add(btRigidBody& body) {
  world_.addRigidBody(&body);
  return body;
}

}  // namespace redoubt::baseline
