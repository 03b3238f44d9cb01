#include "server/physics/world.hpp"

#include <mutex>

#include "server/physics/bullet_math.hpp"
#include "server/physics/confine.hpp"
#include "server/physics/scenery_contacts.hpp"

namespace redoubt::physics {
namespace {

constexpr int kIterations = 10;
constexpr int kColdIterations = 30;  // for a group with no impulses to start from
constexpr float kSolvedMps = 2e-3F;  // an iteration that changes no speed by more is the last
constexpr float kSlopM = 1e-3F;
// Bullet pushes an overlap apart at a speed in proportion, which a deep one would make a launch.
constexpr float kMaxOverlapM = 0.2F;
constexpr float kLeastBounceMps = 1;
constexpr float kSameContactM = 0.1F;
constexpr float kSameNormalCosine = 0.9F;
// Bullet turns a body by no more than this in a step, whatever its spin.
constexpr float kMaxTurnRadians = SIMD_PI / 4;
// What slows the spin of a sphere that touches something, so that it comes to rest.
constexpr float kRollingDragPerSecond = 1.5F;
constexpr float kRollingFrictionMps2 = 1;

Vec3 inertia_of(const Shape& shape) {
  const Vec3 squares = shape.half_extents_m * shape.half_extents_m;
  if (shape.form == Form::sphere) return Vec3{0.4F * shape.mass_kg * squares.x};
  return (sum_of(squares) - squares) * (shape.mass_kg / 3);
}

Vec3 after_rolling(Vec3 spin, float radius_m, float seconds) {
  const float rate = glm::length(spin);
  const float loss = ((rate * kRollingDragPerSecond) + (kRollingFrictionMps2 / radius_m)) * seconds;
  return rate > loss ? spin * (1 - (loss / rate)) : Vec3{};
}

// Each old impulse goes to the one new contact that is nearest to where it acted.
void recall(std::span<const Impulse> impulses, Vec3 centre, const Contacts& contacts,
            std::vector<float>& newton_seconds) {
  newton_seconds.assign(contacts.size(), 0);
  for (const Impulse& impulse : impulses) {
    float least_m2 = square(kSameContactM);
    float* nearest = nullptr;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      const Vec3 moved = contacts[i].on_mover - centre - impulse.arm;
      if (glm::dot(moved, moved) < least_m2 &&
          glm::dot(contacts[i].normal, impulse.normal) > kSameNormalCosine) {
        least_m2 = glm::dot(moved, moved);
        nearest = &newton_seconds[i];
      }
    }
    if (nearest != nullptr) *nearest += impulse.newton_seconds;
  }
}

// Bullet takes a gap off the speed of a bounce, so a bounce that is due in this step happens now.
void set_bounce(btManifoldPoint& point, float restitution, float closing_mps, float seconds) {
  if (closing_mps < kLeastBounceMps || closing_mps * seconds < point.getDistance()) return;
  point.m_combinedRestitution = restitution;
  point.setDistance(std::min(point.getDistance(), 0.0F));
}

// A world has to be given a solver, but each uses that of the thread it runs on.
btSequentialImpulseConstraintSolver& thread_solver() {
  thread_local btSequentialImpulseConstraintSolver solver;
  return solver;
}

}  // namespace

struct World::Member {
  BodyIndex index;
  EntityId id;
  const Shape* shape;
  btRigidBody* rigid;
  const Impulses* last_impulses;
  Solid solid{};  // at the start of the substep
  Vec3 travel{};  // in the substep, if nothing stops it
  bool touching = false;
};

// A group's share of the workspace.
struct World::Island {
  BodyIndex leader;
  int first_member;
  int members = 0;
  int first_manifold = 0;
  int manifolds = 0;
  bool warm = false;
};

// A thread keeps one for all the worlds it steps, so it stays in cache and idle matches hold none.
struct World::Workspace {
  struct Owners {
    Member* mover;
    Member* other;  // null for the scenery
  };

  std::vector<Member> members;
  std::vector<btCollisionObject*> objects;  // of each member
  std::vector<std::uint32_t> member_of;     // by BodyIndex
  std::vector<Island> islands;
  std::vector<std::unique_ptr<btPersistentManifold>> manifold_pool;
  std::vector<btPersistentManifold*> manifolds;
  std::vector<Owners> owners;  // of each manifold
  Contacts contacts;
  std::vector<float> newton_seconds;  // of each contact

  btPersistentManifold& add_manifold(Member& mover, Member* other, btCollisionObject& scenery) {
    if (manifolds.size() == manifold_pool.size()) {
      manifold_pool.push_back(std::make_unique<btPersistentManifold>(
          nullptr, nullptr, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT));
    }
    btPersistentManifold& manifold = *manifold_pool[manifolds.size()];
    manifold.setBodies(mover.rigid, other != nullptr ? other->rigid : &scenery);
    manifold.setNumContacts(0);
    manifolds.push_back(&manifold);
    owners.push_back({&mover, other});
    return manifold;
  }
};

World::World(std::uint32_t partition)
    : btDiscreteDynamicsWorld(nullptr, nullptr, &thread_solver(), nullptr), partition_(partition) {
  btContactSolverInfo& info = getSolverInfo();
  info.m_splitImpulse = 0;  // it counts its uses in a global
  info.m_warmstartingFactor = 1;
  info.m_linearSlop = kSlopM;
  info.m_leastSquaresResidualThreshold = square(kSolvedMps);
}

World::~World() = default;

const Impulses* World::impulses_of(std::uint64_t tick) const {
  const Memory& memory = memories_[tick % 2];
  return memory.tick == tick ? &memory.impulses : nullptr;
}

void World::step(const Scene& scene, std::span<const BodyIndex> leaders) {
  thread_local Workspace workspace;
  scene_ = &scene;
  work_ = &workspace;
  setConstraintSolver(&thread_solver());
  work_->members.clear();
  work_->objects.clear();
  work_->islands.clear();
  if (work_->member_of.size() < scene.bodies.size()) work_->member_of.resize(scene.bodies.size());
  m_nonStaticRigidBodies.resize(0);

  for (const BodyIndex leader : leaders) take_in(leader);
  getSolverInfo().m_timeStep = kTickSeconds / static_cast<float>(scene.substeps);
  for (int substep = 0; substep < scene.substeps; ++substep) {
    stepSimulation(getSolverInfo().m_timeStep, 0);
  }
  for (const Member& member : work_->members) hand_back(member);
}

btRigidBody& World::next_rigid_body() {
  const std::size_t used = work_->members.size();
  if (used == rigid_bodies_.size()) {
    // Bullet numbers new bodies from a global, which every match in the process shares.
    static std::mutex numbering;
    const std::scoped_lock lock(numbering);
    btRigidBody& added =
        *rigid_bodies_.emplace_back(std::make_unique<btRigidBody>(1, nullptr, nullptr));
    added.setGravity({0, -kGravityMps2, 0});
    added.setFlags(0);  // no gyroscopic force
  }
  return *rigid_bodies_[used];
}

// They may be in another world, from which the body is being handed over.
const Impulses* World::last_impulses(const Body& body) const {
  if (body.world >= scene_->worlds.size() || !scene_->worlds[body.world]) return nullptr;
  return scene_->worlds[body.world]->impulses_of(scene_->tick - 1);
}

void World::take_in(BodyIndex leader) {
  Island island{leader, static_cast<int>(work_->members.size())};
  scene_->groups->for_each_member(leader, [&](BodyIndex index) {
    const Body& body = scene_->bodies[index];
    const Shape& shape = scene_->shapes[body.shape];
    btRigidBody& rigid = next_rigid_body();
    rigid.setMassProps(shape.mass_kg, to_bullet(inertia_of(shape)));
    rigid.setLinearVelocity(to_bullet(body.velocity));
    rigid.setAngularVelocity(to_bullet(body.spin));
    rigid.setCenterOfMassTransform(btTransform(to_bullet(body.rotation), to_bullet(body.position)));

    m_nonStaticRigidBodies.push_back(&rigid);
    work_->member_of[index] = static_cast<std::uint32_t>(work_->members.size());
    work_->objects.push_back(&rigid);
    work_->members.push_back({index, body.id, &shape, &rigid, last_impulses(body)});
    ++island.members;
  });
  work_->islands.push_back(island);
}

void World::hand_back(const Member& member) const {
  Body& body = scene_->bodies[member.index];
  const Quat rotation = from_bullet(member.rigid->getOrientation());
  body.rotation = glm::dot(rotation, body.rotation) < 0 ? -rotation : rotation;
  body.position = from_bullet(member.rigid->getCenterOfMassPosition());
  body.velocity = from_bullet(member.rigid->getLinearVelocity());
  body.spin = from_bullet(member.rigid->getAngularVelocity());
  body.world = partition_;
  body.touching = member.touching;
  note_motion(body, *member.shape, scene_->surroundings[member.index]);
}

void World::performDiscreteCollisionDetection() {
  const float seconds = getSolverInfo().m_timeStep;
  work_->manifolds.clear();
  work_->owners.clear();
  for (Island& island : work_->islands) {
    island.first_manifold = static_cast<int>(work_->manifolds.size());
    island.warm = false;
    for (Member& member : std::span(work_->members).subspan(island.first_member, island.members)) {
      btRigidBody& rigid = *member.rigid;
      member.solid = {member.shape->form, from_bullet(rigid.getCenterOfMassPosition()),
                      member.shape->half_extents_m,
                      from_bullet(rigid.getWorldTransform().getBasis())};
      member.travel =
          from_bullet(rigid.getLinearVelocity() + rigid.getGravity() * seconds) * seconds;
      const Vec3 turn = from_bullet(rigid.getAngularVelocity()) * seconds;
      find_scenery_contacts(*scene_->statics, member.solid, member.travel, turn, work_->contacts);
      add_manifolds(member, nullptr, island);
    }
    scene_->groups->for_each_pair(island.leader, [&](Pair pair) {
      Member& mover = work_->members[work_->member_of[pair.first]];
      Member& other = work_->members[work_->member_of[pair.second]];
      work_->contacts.clear();
      collide(mover.solid, mover.travel - other.travel, other.solid, work_->contacts);
      add_manifolds(mover, &other, island);
    });
    island.manifolds = static_cast<int>(work_->manifolds.size()) - island.first_manifold;
  }
}

// Hands the workspace's contacts to Bullet, whose manifolds hold four each.
void World::add_manifolds(Member& mover, Member* other, Island& island) {
  if (work_->contacts.empty()) return;
  const std::uint64_t key = key_of(mover.id, other != nullptr ? other->id : kNoEntity);
  const auto last =
      mover.last_impulses != nullptr ? mover.last_impulses->find(key) : std::span<const Impulse>{};
  island.warm = island.warm || !last.empty();
  recall(last, mover.solid.centre, work_->contacts, work_->newton_seconds);

  const float friction = mover.shape->friction * (other != nullptr ? other->shape->friction : 1);
  const float restitution =
      mover.shape->restitution * (other != nullptr ? other->shape->restitution : 1);
  const auto velocity_at = [](const Member* member, Vec3 point) {
    if (member == nullptr) return Vec3{};
    return from_bullet(
        member->rigid->getVelocityInLocalPoint(to_bullet(point - member->solid.centre)));
  };

  for (std::size_t i = 0; i < work_->contacts.size(); ++i) {
    if (i % MANIFOLD_CACHE_SIZE == 0) work_->add_manifold(mover, other, scenery_);
    btPersistentManifold& manifold = *work_->manifolds.back();
    manifold.setNumContacts(manifold.getNumContacts() + 1);
    btManifoldPoint& point = manifold.getContactPoint(manifold.getNumContacts() - 1);

    const Contact& contact = work_->contacts[i];
    point = {
        {0, 0, 0}, {0, 0, 0}, to_bullet(contact.normal), std::max(contact.gap_m, -kMaxOverlapM)};
    point.m_positionWorldOnA = to_bullet(contact.on_mover);
    point.m_positionWorldOnB = to_bullet(contact.on_other);
    point.m_combinedFriction = friction;
    point.m_appliedImpulse = work_->newton_seconds[i];
    if (restitution > 0) {
      const Vec3 closing =
          velocity_at(other, contact.on_other) - velocity_at(&mover, contact.on_mover);
      set_bounce(point, restitution, glm::dot(closing, contact.normal), getSolverInfo().m_timeStep);
    }
  }
}

// Group by group, so that each stops iterating as soon as it is solved.
void World::solveConstraints(btContactSolverInfo& info) {
  for (const Island& island : work_->islands) {
    info.m_numIterations = island.warm ? kIterations : kColdIterations;
    getConstraintSolver()->solveGroup(work_->objects.data() + island.first_member, island.members,
                                      work_->manifolds.data() + island.first_manifold,
                                      island.manifolds, nullptr, 0, info, nullptr, nullptr);
  }
  remember_impulses();
}

void World::remember_impulses() {
  Memory& memory = memories_[scene_->tick % 2];
  memory.tick = scene_->tick;
  memory.impulses.clear();
  for (std::size_t i = 0; i < work_->manifolds.size(); ++i) {
    const auto [mover, other] = work_->owners[i];
    const btPersistentManifold& manifold = *work_->manifolds[i];
    for (int j = 0; j < manifold.getNumContacts(); ++j) {
      const btManifoldPoint& point = manifold.getContactPoint(j);
      const bool pressed = point.getAppliedImpulse() > 0;
      if (pressed || point.getDistance() <= kSkinM) {
        mover->touching = true;
        if (other != nullptr) other->touching = true;
      }
      if (!pressed) continue;
      memory.impulses.add(key_of(mover->id, other != nullptr ? other->id : kNoEntity),
                          {from_bullet(point.getPositionWorldOnA()) - mover->solid.centre,
                           from_bullet(point.m_normalWorldOnB), point.getAppliedImpulse()});
    }
  }
  memory.impulses.sort();
  for (Member& member : work_->members) member.last_impulses = &memory.impulses;
}

void World::integrateTransforms(btScalar seconds) {
  btDiscreteDynamicsWorld::integrateTransforms(seconds);
  for (Member& member : work_->members) {
    btRigidBody& rigid = *member.rigid;
    const Motion solved{from_bullet(rigid.getCenterOfMassPosition()),
                        from_bullet(rigid.getLinearVelocity())};
    const Motion allowed =
        confine(*scene_->statics, member.solid.centre, solved, member.solid.core_m());
    member.touching = member.touching || allowed != solved;
    rigid.getWorldTransform().setOrigin(to_bullet(allowed.position));
    rigid.setLinearVelocity(to_bullet(limited(allowed.velocity, kMaxSpeedMps)));

    Vec3 spin = from_bullet(rigid.getAngularVelocity());
    if (member.solid.form == Form::box) {
      spin = limited(spin, kMaxTurnRadians / seconds);
    } else if (member.touching) {
      spin = after_rolling(spin, member.solid.core_m(), seconds);
    }
    rigid.setAngularVelocity(to_bullet(spin));
  }
}

}  // namespace redoubt::physics
