// One partition's Bullet world. Each tick it takes in its awake groups, steps them and hands them
// back.
#pragma once

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <array>
#include <memory>
#include <span>

#include "server/physics/groups.hpp"
#include "server/physics/impulses.hpp"
#include "server/physics/scenery.hpp"
#include "server/physics/sleep.hpp"

namespace redoubt::physics {

class World;

// What the worlds share in a tick. Each writes only the bodies of its own groups.
struct Scene {
  std::uint64_t tick;  // a gap in the count makes the worlds forget their impulses
  int substeps;
  std::span<Body> bodies;
  std::span<const Shape> shapes;
  std::span<const Surroundings> surroundings;
  std::span<const std::unique_ptr<World>> worlds;  // by number; null where there is none
  const Statics* statics;
  const Groups* groups;
};

// Bullet solves and integrates. Grouping has already done the work of its broad phase and islands,
// and sleep must live in the plain data, so those stages are replaced.
class World final : private btDiscreteDynamicsWorld {
 public:
  explicit World(std::uint32_t number);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() override = default;

  // Bullet's classes define their own allocation operators, for alignment.
  using btDiscreteDynamicsWorld::operator new;
  using btDiscreteDynamicsWorld::operator delete;

  void step(const Scene& scene, std::span<const BodyIndex> leaders);

  // Null unless it was stepped in that tick. Other worlds may read the last tick's during this one.
  [[nodiscard]] const Impulses* impulses_of(std::uint64_t tick) const;

 private:
  struct Workspace;

  struct Memory {
    std::uint64_t tick = UINT64_MAX;
    Impulses impulses;
  };

  void register_room(BodyIndex leader);
  void hand_back();
  [[nodiscard]] const Impulses* last_impulses(const Body& body) const;

  void performDiscreteCollisionDetection() override;
  void solveConstraints(btContactSolverInfo& info) override;
  void integrateTransforms(btScalar seconds) override;
  void predictUnconstraintMotion(btScalar /*seconds*/) override {}
  void createPredictiveContacts(btScalar /*seconds*/) override {}
  void calculateSimulationIslands() override {}
  void updateActivationState(btScalar /*seconds*/) override {}

  std::uint32_t number_;
  std::array<Memory, 2> memories_;  // of even and odd ticks

  // Only during a step.
  const Scene* scene_ = nullptr;
  Workspace* work_ = nullptr;
};

}  // namespace redoubt::physics
