// A map's ground and mesh as one Bullet shape.
#pragma once

#include <BulletCollision/CollisionShapes/btConcaveShape.h>

#include "server/physics/scenery.hpp"

namespace redoubt::physics {

// It reads the Scenery's own indices, so a world needs no copy of the map.
class SceneryShape final : public btConcaveShape {
 public:
  // Bullet takes its "custom" type for a distance field, and treats this one as plain triangles.
  SceneryShape() { m_shapeType = FAST_CONCAVE_MESH_PROXYTYPE; }

  // The scenery must last until the next call.
  void show(const Scenery& scenery) { scenery_ = &scenery; }

  void processAllTriangles(btTriangleCallback* callback, const btVector3& min,
                           const btVector3& max) const override;
  void getAabb(const btTransform& pose, btVector3& min, btVector3& max) const override;

  void setLocalScaling(const btVector3& /*scaling*/) override {}
  [[nodiscard]] const btVector3& getLocalScaling() const override { return scaling_; }
  void calculateLocalInertia(btScalar /*mass*/, btVector3& inertia) const override {
    inertia.setZero();
  }
  [[nodiscard]] const char* getName() const override { return "Scenery"; }

 private:
  const Scenery* scenery_ = nullptr;
  btVector3 scaling_{1, 1, 1};
};

}  // namespace redoubt::physics
