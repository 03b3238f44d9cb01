#include "server/physics/manifolds.hpp"

#include "server/physics/bullet_math.hpp"

namespace redoubt::physics {
namespace {

// Bullet separates bodies at a speed proportional to the overlap, so a deep one would launch them.
constexpr float kMaxOverlapM = 0.2F;
constexpr float kLeastBounceMps = 1;
constexpr float kSameContactM = 0.1F;
constexpr float kSameNormalCosine = 0.9F;

// Bullet multiplies a pair's coefficients, so against the scenery a body's own values apply.
constexpr Shape kSceneryShape{.friction = 1, .restitution = 1};

std::uint64_t key_of(const Member& mover, const Member* other) {
  return physics::key_of(mover.id, other != nullptr ? other->id : kNoEntity);
}

Vec3 velocity_at(const Member* member, Vec3 point) {
  if (member == nullptr) return {};
  return from_bullet(
      member->rigid->getVelocityInLocalPoint(to_bullet(point - member->solid.centre)));
}

// Bullet takes a gap off the speed of a bounce, so one that is due in this step happens at once.
bool is_bounce(const Member& mover, const Member* other, const Contact& contact, float seconds) {
  const Vec3 closing = velocity_at(other, contact.on_other) - velocity_at(&mover, contact.on_mover);
  return glm::dot(closing, contact.normal) > std::max(kLeastBounceMps, contact.gap_m / seconds);
}

std::unique_ptr<btPersistentManifold> make_manifold() {
  auto manifold =
      std::make_unique<btPersistentManifold>(nullptr, nullptr, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
  const btManifoldPoint blank({0, 0, 0}, {0, 0, 0}, {0, 1, 0}, 0);
  for (int i = 0; i < MANIFOLD_CACHE_SIZE; ++i) manifold->addManifoldPoint(blank);
  return manifold;
}

}  // namespace

void Manifolds::start(float seconds) {
  seconds_ = seconds;
  used_.clear();
  owners_.clear();
}

// A manifold holds four points, so a pair with more takes several.
btManifoldPoint& Manifolds::add_point(Owners owners, bool first) {
  if (first || used_.back()->getNumContacts() == MANIFOLD_CACHE_SIZE) {
    if (used_.size() == pool_.size()) pool_.push_back(make_manifold());
    btPersistentManifold* next = pool_[used_.size()].get();
    next->setBodies(owners.mover->rigid, owners.other != nullptr ? owners.other->rigid : &scenery_);
    next->setNumContacts(0);
    used_.push_back(next);
    owners_.push_back(owners);
  }
  btPersistentManifold& manifold = *used_.back();
  manifold.setNumContacts(manifold.getNumContacts() + 1);
  return manifold.getContactPoint(manifold.getNumContacts() - 1);
}

// Each old impulse goes to the one new contact that is nearest to where it acted.
void Manifolds::recall(std::span<const Impulse> impulses, Vec3 centre, const Contacts& contacts) {
  recalled_.assign(contacts.size(), 0);
  for (const Impulse& impulse : impulses) {
    const Vec3 place = centre + impulse.arm;
    float least_m2 = square(kSameContactM);
    float* nearest = nullptr;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      const Vec3 moved = contacts[i].on_mover - place;
      if (glm::dot(moved, moved) < least_m2 &&
          glm::dot(contacts[i].normal, impulse.normal) > kSameNormalCosine) {
        least_m2 = glm::dot(moved, moved);
        nearest = &recalled_[i];
      }
    }
    if (nearest != nullptr) *nearest += impulse.newton_seconds;
  }
}

void Manifolds::add(Member& mover, Member* other, const Contacts& contacts) {
  if (contacts.empty()) return;
  std::span<const Impulse> last;
  if (mover.last_impulses != nullptr) last = mover.last_impulses->find(key_of(mover, other));
  recall(last, mover.solid.centre, contacts);
  const Shape& other_shape = other != nullptr ? *other->shape : kSceneryShape;
  const float restitution = mover.shape->restitution * other_shape.restitution;

  for (std::size_t i = 0; i < contacts.size(); ++i) {
    const Contact& contact = contacts[i];
    const bool bounces = restitution > 0 && is_bounce(mover, other, contact, seconds_);
    btManifoldPoint& point = add_point({&mover, other}, i == 0);
    point.m_positionWorldOnA = to_bullet(contact.on_mover);
    point.m_positionWorldOnB = to_bullet(contact.on_other);
    point.m_normalWorldOnB = to_bullet(contact.normal);
    point.setDistance(std::clamp(contact.gap_m, -kMaxOverlapM, bounces ? 0 : BT_LARGE_FLOAT));
    point.m_combinedFriction = mover.shape->friction * other_shape.friction;
    point.m_combinedRestitution = bounces ? restitution : 0;
    point.m_appliedImpulse = recalled_[i];
  }
}

void Manifolds::finish(Impulses& impulses) const {
  impulses.clear();
  for (std::size_t i = 0; i < used_.size(); ++i) {
    const auto [mover, other] = owners_[i];
    for (int j = 0; j < used_[i]->getNumContacts(); ++j) {
      const btManifoldPoint& point = used_[i]->getContactPoint(j);
      const bool pressed = point.m_appliedImpulse > 0;
      if (pressed || point.getDistance() <= kSkinM) {
        mover->touching = true;
        if (other != nullptr) other->touching = true;
      }
      if (!pressed) continue;
      impulses.add(key_of(*mover, other),
                   {from_bullet(point.m_positionWorldOnA) - mover->solid.centre,
                    from_bullet(point.m_normalWorldOnB), point.m_appliedImpulse});
    }
  }
  impulses.sort();
}

}  // namespace redoubt::physics
