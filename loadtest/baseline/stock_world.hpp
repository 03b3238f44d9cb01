// One btDiscreteDynamicsWorld with its default parts and settings, which owns its bodies.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <deque>

namespace redoubt::baseline {

class StockWorld {
 public:
  StockWorld() = default;
  StockWorld(const StockWorld&) = delete;
  StockWorld& operator=(const StockWorld&) = delete;
  ~StockWorld();

  // The shapes must outlive the world. Nothing that moves ever sleeps.
  btRigidBody& add_static(btCollisionShape& shape, const btVector3& at);
  btRigidBody& add_kinematic(btCollisionShape& shape, const btVector3& at);
  btRigidBody& add_dynamic(btCollisionShape& shape, const btVector3& at, float mass_kg);

  // A kinematic body, by the order in which all were added.
  void move(int body, const btVector3& to) { motions_[body].m_graphicsWorldTrans.setOrigin(to); }
  void set_gravity(float mps2) { world_.setGravity({0, -mps2, 0}); }
  void tick(int substeps);
  [[nodiscard]] btDiscreteDynamicsWorld& bullet() { return world_; }

 private:
  btRigidBody& make_body(btCollisionShape& shape, const btVector3& at, float mass_kg);
  btRigidBody& add(btRigidBody& body);

  std::deque<btDefaultMotionState> motions_;
  std::deque<btRigidBody> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace redoubt::baseline
