#include "server/physics/world.hpp"

#include <vector>

#include "server/physics/bullet_math.hpp"
#include "server/physics/confine.hpp"
#include "server/physics/manifolds.hpp"
#include "server/physics/rigid_body.hpp"
#include "server/physics/scenery_contacts.hpp"
#include "server/physics/solver.hpp"

namespace redoubt::physics {
namespace {

constexpr int kIterations = 10;
// How much of its last impulse a contact in a pile starts from. With all of it, a stack rocks.
constexpr float kPileWarmStart = 0.85F;
constexpr float kSolvedMps = 2e-3F;  // an iteration that changes no speed by more is the last
constexpr float kSlopM = 1e-3F;
// What slows the spin of a sphere that touches something, so that it comes to rest.
constexpr float kRollingDragPerSecond = 1.5F;
constexpr float kRollingFrictionMps2 = 1;

Vec3 after_rolling(Vec3 spin, float radius_m, float seconds) {
  const float rate = glm::length(spin);
  const float loss = ((rate * kRollingDragPerSecond) + (kRollingFrictionMps2 / radius_m)) * seconds;
  return rate > loss ? spin * (1 - (loss / rate)) : Vec3{};
}

// A group's share of the workspace.
struct Island {
  BodyIndex leader;
  int first_member;
  int members = 0;
  int first_manifold = 0;
  int manifolds = 0;
  bool piled = false;  // its bodies touch each other
};

}  // namespace

// Each thread lends its workspace to the world it is stepping, so it stays in cache and an idle
// match holds none.
struct World::Workspace {
  static Workspace& of_this_thread() {
    thread_local Workspace workspace;
    return workspace;
  }

  std::vector<Member> members;
  std::vector<BodyIndex> indices;           // of each member
  std::vector<btCollisionObject*> objects;  // of each member
  std::vector<std::uint32_t> member_of;     // by BodyIndex
  std::vector<Island> islands;
  std::vector<std::unique_ptr<btRigidBody>> rigid_pool;
  Contacts contacts;
  Manifolds manifolds;
  Solver solver;
};

World::World(std::uint32_t number)
    : btDiscreteDynamicsWorld(nullptr, nullptr, &Workspace::of_this_thread().solver, nullptr),
      number_(number) {
  btContactSolverInfo& info = getSolverInfo();
  info.m_splitImpulse = 0;  // it counts its uses in a global
  info.m_numIterations = kIterations;
  info.m_linearSlop = kSlopM;
  info.m_leastSquaresResidualThreshold = square(kSolvedMps);
}

const Impulses* World::impulses_of(std::uint64_t tick) const {
  const Memory& memory = memories_[tick % 2];
  return memory.tick == tick ? &memory.impulses : nullptr;
}

void World::step(const Scene& scene, std::span<const BodyIndex> leaders) {
  scene_ = &scene;
  work_ = &Workspace::of_this_thread();
  setConstraintSolver(&work_->solver);
  work_->members.clear();
  work_->indices.clear();
  work_->objects.clear();
  work_->islands.clear();
  if (work_->member_of.size() < scene.bodies.size()) work_->member_of.resize(scene.bodies.size());

  for (const BodyIndex leader : leaders) register_room(leader);
  getSolverInfo().m_timeStep = kTickSeconds / static_cast<float>(scene.substeps);
  for (int substep = 0; substep < scene.substeps; ++substep) {
    stepSimulation(getSolverInfo().m_timeStep, 0);
  }
  hand_back();
}

// The impulses may be in the world that the body is being handed over from.
const Impulses* World::last_impulses(const Body& body) const {
  if (body.world >= scene_->worlds.size() || !scene_->worlds[body.world]) return nullptr;
  return scene_->worlds[body.world]->impulses_of(scene_->tick - 1);
}

void World::register_room(BodyIndex leader) {
  Island island{leader, static_cast<int>(work_->members.size())};
  scene_->groups->for_each_member(leader, [&](BodyIndex index) {
    const Body& body = scene_->bodies[index];
    const Shape& shape = scene_->shapes[body.shape];
    const auto place = static_cast<std::uint32_t>(work_->members.size());
    if (place == work_->rigid_pool.size()) work_->rigid_pool.push_back(make_rigid_body());
    btRigidBody& rigid = *work_->rigid_pool[place];
    load(rigid, body, shape);

    m_nonStaticRigidBodies.push_back(&rigid);
    work_->member_of[index] = place;
    work_->indices.push_back(index);
    work_->objects.push_back(&rigid);
    work_->members.push_back({body.id, &shape, &rigid, last_impulses(body)});
    ++island.members;
  });
  work_->islands.push_back(island);
}

void World::hand_back() {
  for (const BodyIndex index : work_->indices) {
    const Member& member = work_->members[work_->member_of[index]];
    Body& body = scene_->bodies[index];
    store(*member.rigid, body);
    body.world = number_;
    body.touching = member.touching;
    note_motion(body, *member.shape, scene_->surroundings[index]);
  }
  m_nonStaticRigidBodies.resize(0);
}

void World::performDiscreteCollisionDetection() {
  const float seconds = getSolverInfo().m_timeStep;
  const Vec3 fall_mps{0, -kGravityMps2 * seconds, 0};
  Contacts& contacts = work_->contacts;
  Manifolds& manifolds = work_->manifolds;
  manifolds.start(seconds);
  for (Island& island : work_->islands) {
    island.first_manifold = manifolds.count();
    for (Member& member : std::span(work_->members).subspan(island.first_member, island.members)) {
      const btTransform& pose = member.rigid->getCenterOfMassTransform();
      member.solid = {member.shape->form, from_bullet(pose.getOrigin()),
                      member.shape->half_extents_m, from_bullet(pose.getBasis())};
      member.travel = (from_bullet(member.rigid->getLinearVelocity()) + fall_mps) * seconds;
      const Vec3 turn = from_bullet(member.rigid->getAngularVelocity()) * seconds;
      find_scenery_contacts(*scene_->statics, member.solid, member.travel, turn, contacts);
      manifolds.add(member, nullptr, contacts);
    }
    const int after_scenery = manifolds.count();
    scene_->groups->for_each_pair(island.leader, [&](Pair pair) {
      Member& mover = work_->members[work_->member_of[pair.first]];
      Member& other = work_->members[work_->member_of[pair.second]];
      contacts.clear();
      collide(mover.solid, mover.travel - other.travel, other.solid, contacts);
      manifolds.add(mover, &other, contacts);
    });
    island.piled = manifolds.count() > after_scenery;
    island.manifolds = manifolds.count() - island.first_manifold;
  }
}

// Group by group, so that each stops iterating as soon as it is solved.
void World::solveConstraints(btContactSolverInfo& info) {
  for (const Island& island : work_->islands) {
    // With friction along only one line at each contact, a stack would creep apart.
    info.m_solverMode =
        SOLVER_USE_WARMSTARTING | (island.piled ? SOLVER_USE_2_FRICTION_DIRECTIONS : 0);
    info.m_warmstartingFactor = island.piled ? kPileWarmStart : 1;
    work_->solver.solveGroup(work_->objects.data() + island.first_member, island.members,
                             work_->manifolds.from(island.first_manifold), island.manifolds,
                             nullptr, 0, info, nullptr, nullptr);
  }
  Memory& memory = memories_[scene_->tick % 2];
  memory.tick = scene_->tick;
  work_->manifolds.finish(memory.impulses);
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
