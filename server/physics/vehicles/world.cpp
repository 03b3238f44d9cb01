#include "server/physics/vehicles/world.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "server/physics/bullet_math.hpp"
#include "server/physics/confine.hpp"

namespace redoubt::physics {
namespace {

constexpr float kStepSeconds = kTickSeconds / kVehicleSubsteps;
constexpr int kPoolSize = 256;  // of manifolds and algorithms; more come from the heap
constexpr float kNearTerrainM = 0.12F;
constexpr float kMaxSpinPerSecond = 20;

btDefaultCollisionConstructionInfo small_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = kPoolSize;
  info.m_defaultMaxCollisionAlgorithmPoolSize = kPoolSize;
  return info;
}

// Bullet multiplies the friction and restitution of two objects, so these leave the other's alone.
void make_static(btCollisionObject& object, btCollisionShape& shape) {
  object.setCollisionShape(&shape);
  object.setFriction(1);
  object.setRestitution(1);
  object.setActivationState(ISLAND_SLEEPING);
}

std::array<Box, 4> edges_of(Vec2 size_m) {
  constexpr float kThicknessM = 8;
  const Vec3 min{-kThicknessM, -2 * terrain::kMaxHeightM, -kThicknessM};
  const Vec3 max{size_m.x + kThicknessM, 2 * terrain::kMaxHeightM, size_m.z + kThicknessM};
  return {Box{min, {0, max.y, max.z}}, Box{min, {max.x, max.y, 0}},
          Box{{size_m.x, min.y, min.z}, max}, Box{{min.x, min.y, size_m.z}, max}};
}

// A chassis mostly rides clear of the ground, and testing its triangles would cost more than all
// the rest of its tick.
bool may_touch_terrain(const Scenery& scenery, const Body& body, const Shape& shape,
                       const Box& reach) {
  bool is_near = false;
  scenery.for_each_mesh_triangle(reach, [&](const Triangle& /*triangle*/) { is_near = true; });
  if (is_near || scenery.ground().empty()) return is_near;
  const Solid solid = solid_of(body, shape);
  if (solid.axes[1].y < 0.7F) return true;
  for (const Vec3 corner :
       {Vec3{0, -1, 0}, Vec3{1, -1, 1}, Vec3{1, -1, -1}, Vec3{-1, -1, 1}, Vec3{-1, -1, -1}}) {
    const Vec3 arm = solid.axes * (corner * solid.half_m);
    const Vec3 now = solid.centre + arm;
    for (const Vec3 at :
         {now, now + ((body.velocity + glm::cross(body.spin, arm)) * kTickSeconds)}) {
      if (at.y - scenery.ground().slope_at(flat(at)).height_m < kNearTerrainM) return true;
    }
  }
  return false;
}

}  // namespace

WorldParts::WorldParts() : configuration(small_pools()) {
  // Contacts last only for a tick, so a box must find all of its corners on a triangle at once.
  configuration.setConvexConvexMultipointIterations();
}

VehicleWorld::Wall::Wall(const Box& bounds)
    : box(bounds), shape(to_bullet((bounds.max - bounds.min) / 2.0F)) {
  make_static(object, shape);
  object.getWorldTransform().setOrigin(to_bullet((bounds.min + bounds.max) / 2.0F));
}

VehicleWorld::VehicleWorld()
    : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration) {
  ground_->setMassProps(0, {0, 0, 0});
  make_static(terrain_, terrain_shape_);
  setForceUpdateAllAabbs(false);
  getSolverInfo().m_splitImpulse = 0;  // it counts its uses in a global
  getDispatchInfo().m_useContinuous = false;
  getDispatchInfo().m_deterministicOverlappingPairs = true;
  getPairCache()->setOverlapFilterCallback(this);
}

void VehicleWorld::step(const VehicleScene& scene, std::span<const BodyIndex> leaders) {
  scene_ = &scene;
  chassis_shape_.emplace(to_bullet(scene.setup.vehicle.chassis.half_extents_m));
  loose_shape_.emplace(to_bullet(scene.setup.loose_shape.half_extents_m));
  for (const BodyIndex leader : leaders) {
    int size = 0;
    scene.groups.for_each_member(leader, [&](BodyIndex /*index*/) { ++size; });
    scene.groups.for_each_member(leader,
                                 [&](BodyIndex index) { add_member(index, leader, size == 1); });
  }
  add_scenery();
  for (int i = 0; i < kVehicleSubsteps; ++i) substep();
  for (const std::unique_ptr<Member>& member : std::span(pool_).first(members_)) {
    store(*member->rigid, scene.body(member->index));
    if (scene.is_vehicle(member->index))
      member->wheels.report_wheels(scene.vehicles[member->index]);
  }
  empty();
}

void VehicleWorld::add_member(BodyIndex index, BodyIndex leader, bool is_alone) {
  if (members_ == pool_.size()) pool_.push_back(std::make_unique<Member>(*ground_));
  Member& member = *pool_[members_++];
  const Scenery& scenery = scene_->statics.scenery();
  const Body& body = scene_->body(index);
  const Shape& shape = scene_->shape(index);
  const Box& reach = scene_->reaches[index];
  member.index = index;
  member.leader = leader;
  member.is_near_terrain = may_touch_terrain(scenery, body, shape, reach);

  btRigidBody& rigid = *member.rigid;
  load(rigid, body, shape);
  m_nonStaticRigidBodies.push_back(&rigid);
  if (scene_->is_vehicle(index)) {
    scene_->vehicles[index].impact = {};
    member.wheels.set_up(scene_->setup.vehicle, scene_->vehicles[index], scenery);
  }

  const std::size_t boxes_before = boxes_in_reach_.size();
  scenery.for_each_block(reach, [&](const Box& block) { boxes_in_reach_.push_back(block); });
  for (const Box& edge : edges_of(scenery.size_m())) {
    if (overlap(edge, reach)) boxes_in_reach_.push_back(edge);
  }
  // With nothing in its reach, it has no need of the broad phase.
  if (is_alone && !member.is_near_terrain && boxes_in_reach_.size() == boxes_before) return;
  rigid.setCollisionShape(scene_->is_vehicle(index) ? &*chassis_shape_ : &*loose_shape_);
  rigid.setFriction(shape.friction);
  rigid.setRestitution(shape.restitution);
  rigid.setUserPointer(&member);
  addCollisionObject(&rigid);
}

// Contacts are solved in the order in which their objects were added, so walls are sorted.
void VehicleWorld::add_scenery() {
  if (getNumCollisionObjects() == 0) return;
  terrain_shape_.show(scene_->statics.scenery());
  addCollisionObject(&terrain_);
  std::ranges::sort(boxes_in_reach_, {}, [](const Box& box) {
    return std::tie(box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z);
  });
  for (const Box& box : boxes_in_reach_) {
    if (!walls_.empty() && walls_.back().box == box) continue;
    Wall& wall = walls_.emplace_back(box);
    wall.object.setUserPointer(&wall);
    addCollisionObject(&wall.object);
  }
}

// Only what was in a body's reach at the start of the tick may touch it. The rest may or may not be
// in this world.
bool VehicleWorld::needBroadphaseCollision(btBroadphaseProxy* first,
                                           btBroadphaseProxy* second) const {
  const auto* mover = static_cast<const btCollisionObject*>(first->m_clientObject);
  const auto* other = static_cast<const btCollisionObject*>(second->m_clientObject);
  if (mover->isStaticObject()) std::swap(mover, other);
  if (mover->isStaticObject()) return false;
  const auto& member = *static_cast<const Member*>(mover->getUserPointer());
  if (other == &terrain_) return member.is_near_terrain;
  if (other->isStaticObject()) {
    return overlap(scene_->reaches[member.index],
                   static_cast<const Wall*>(other->getUserPointer())->box);
  }
  return member.leader == static_cast<const Member*>(other->getUserPointer())->leader;
}

// Gravity comes before the wheels, so that the brakes hold a vehicle still on a slope.
void VehicleWorld::substep() {
  const std::span members = std::span(pool_).first(members_);
  const btVector3 fall_mps{0, -scene_->setup.gravity_mps2 * kStepSeconds, 0};
  for (const std::unique_ptr<Member>& member : members) {
    btRigidBody& rigid = *member->rigid;
    member->from = from_bullet(rigid.getCenterOfMassPosition());
    rigid.setLinearVelocity(rigid.getLinearVelocity() + fall_mps);
    if (scene_->is_vehicle(member->index)) member->wheels.updateVehicle(kStepSeconds);
  }
  internalSingleStepSimulation(kStepSeconds);
  note_impacts();
  for (const std::unique_ptr<Member>& member : members) {
    btRigidBody& rigid = *member->rigid;
    const Motion allowed = confine(
        scene_->statics, member->from,
        {from_bullet(rigid.getCenterOfMassPosition()), from_bullet(rigid.getLinearVelocity())},
        min_of(scene_->shape(member->index).half_extents_m));
    rigid.getWorldTransform().setOrigin(to_bullet(allowed.position));
    rigid.setLinearVelocity(to_bullet(limited(allowed.velocity, kMaxSpeedMps)));
    rigid.setAngularVelocity(
        to_bullet(limited(from_bullet(rigid.getAngularVelocity()), kMaxSpinPerSecond)));
  }
}

void VehicleWorld::note_impacts() {
  const auto note = [&](const btCollisionObject& struck, const btCollisionObject& other,
                        float impulse) {
    if (struck.isStaticObject()) return;
    const BodyIndex index = static_cast<const Member*>(struck.getUserPointer())->index;
    if (!scene_->is_vehicle(index)) return;
    Impact& hardest = scene_->vehicles[index].impact;
    const Impact impact{
        impulse / scene_->shape(index).mass_kg,
        other.isStaticObject()
            ? kNoEntity
            : scene_->body(static_cast<const Member*>(other.getUserPointer())->index).id};
    if (std::tie(impact.speed_mps, impact.other) > std::tie(hardest.speed_mps, hardest.other)) {
      hardest = impact;
    }
  };
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    const btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
    float impulse = 0;
    for (int point = 0; point < manifold.getNumContacts(); ++point) {
      impulse += manifold.getContactPoint(point).getAppliedImpulse();
    }
    if (impulse <= 0) continue;
    note(*manifold.getBody0(), *manifold.getBody1(), impulse);
    note(*manifold.getBody1(), *manifold.getBody0(), impulse);
  }
}

// The pairs go first, since removing an object searches them all.
void VehicleWorld::empty() {
  struct RemoveAll final : btOverlapCallback {
    bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
  } remove_all;
  getPairCache()->processAllOverlappingPairs(&remove_all, &dispatcher);
  while (getNumCollisionObjects() > 0) {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): the override searches every body
    btCollisionWorld::removeCollisionObject(m_collisionObjects[getNumCollisionObjects() - 1]);
  }
  broadphase.resetPool(&dispatcher);
  m_nonStaticRigidBodies.resize(0);
  members_ = 0;
  boxes_in_reach_.clear();
  walls_.clear();
}

}  // namespace redoubt::physics
