// One step's contacts as Bullet manifolds, each warm-started from its last impulse.
#pragma once

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <memory>
#include <vector>

#include "server/physics/contacts.hpp"
#include "server/physics/impulses.hpp"

namespace redoubt::physics {

// A body while a world steps it.
struct Member {
  EntityId id;
  const Shape* shape;
  btRigidBody* rigid;
  const Impulses* last_impulses;  // null if there are none
  Solid solid{};                  // at the start of the substep
  Vec3 travel{};                  // in the substep, if nothing stops it
  bool touching = false;
};

class Manifolds {
 public:
  void start(float seconds);

  // Without another member, the contacts are with the scenery.
  void add(Member& mover, Member* other, const Contacts& contacts);

  [[nodiscard]] int count() const { return static_cast<int>(used_.size()); }
  [[nodiscard]] btPersistentManifold** from(int first) { return used_.data() + first; }

  // Once they are solved: marks the members that touch, and replaces the impulses.
  void finish(Impulses& impulses) const;

 private:
  struct Owners {
    Member* mover;
    Member* other;
  };

  btManifoldPoint& add_point(Owners owners, bool first);
  void recall(std::span<const Impulse> impulses, Vec3 centre, const Contacts& contacts);

  float seconds_ = 0;
  btCollisionObject scenery_;
  std::vector<std::unique_ptr<btPersistentManifold>> pool_;
  std::vector<btPersistentManifold*> used_;
  std::vector<Owners> owners_;   // of each that is used
  std::vector<float> recalled_;  // for each of the contacts being added
};

}  // namespace redoubt::physics
