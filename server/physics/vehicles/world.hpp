// An ordinary Bullet world, with its broad phase, narrow phase and solver. Each thread has one, and
// lends it to one partition after another.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/physics/groups.hpp"
#include "server/physics/rigid_body.hpp"
#include "server/physics/vehicles/raycast_vehicle.hpp"
#include "server/physics/vehicles/scenery_shape.hpp"
#include "server/physics/vehicles/simulation.hpp"

namespace redoubt::physics {

// What the worlds share in a tick. Each writes only the bodies of its own groups.
struct VehicleScene {
  const VehicleSetup& setup;
  const Statics& statics;
  std::span<Vehicle> vehicles;
  std::span<Body> loose;
  std::span<const Box> reaches;  // by BodyIndex
  const Groups& groups;

  // Vehicles are numbered first, and then the loose bodies.
  [[nodiscard]] bool is_vehicle(BodyIndex index) const { return index < vehicles.size(); }
  [[nodiscard]] Body& body(BodyIndex index) const {
    return is_vehicle(index) ? vehicles[index].body : loose[index - vehicles.size()];
  }
  [[nodiscard]] const Shape& shape(BodyIndex index) const {
    return is_vehicle(index) ? setup.vehicle.chassis : setup.loose_shape;
  }
};

// Bullet's default parts. The world is a later base, so that these exist before it.
struct WorldParts {
  WorldParts();

  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
};

// It is empty between steps, and a group's result does not depend on which others share the world.
class VehicleWorld final : private WorldParts,
                           private btDiscreteDynamicsWorld,
                           private btOverlapFilterCallback {
 public:
  VehicleWorld();
  VehicleWorld(const VehicleWorld&) = delete;
  VehicleWorld& operator=(const VehicleWorld&) = delete;
  ~VehicleWorld() override = default;

  // Advances those groups by one tick.
  void step(const VehicleScene& scene, std::span<const BodyIndex> leaders);

 private:
  // A pooled body. Its collision object's user pointer leads back here.
  struct Member {
    explicit Member(btRigidBody& ground) : wheels(*rigid, ground) {}

    std::unique_ptr<btRigidBody> rigid = make_rigid_body();
    RaycastVehicle wheels;  // unused by a loose body
    BodyIndex index = 0;
    BodyIndex leader = 0;
    bool is_near_terrain = false;
    Vec3 from{};  // where the substep began
  };
  struct Wall {
    explicit Wall(const Box& bounds);

    Box box;
    btBoxShape shape;
    btCollisionObject object;
  };

  void add_member(BodyIndex index, BodyIndex leader, bool is_alone);
  void add_scenery();
  void substep();
  void note_impacts();
  void empty();

  bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override;
  // Bullet's continuous collision detection counts in globals, and sleep is kept in the plain data.
  void predictUnconstraintMotion(btScalar /*seconds*/) override {}
  void createPredictiveContacts(btScalar /*seconds*/) override {}
  void updateActivationState(btScalar /*seconds*/) override {}

  std::unique_ptr<btRigidBody> ground_ = make_rigid_body();
  SceneryShape terrain_shape_;
  btCollisionObject terrain_;
  std::vector<std::unique_ptr<Member>> pool_;

  // Only during a step.
  const VehicleScene* scene_ = nullptr;
  std::size_t members_ = 0;  // of the pool
  std::optional<btBoxShape> chassis_shape_;
  std::optional<btBoxShape> loose_shape_;
  std::vector<Box> boxes_in_reach_;
  std::deque<Wall> walls_;
};

}  // namespace redoubt::physics
