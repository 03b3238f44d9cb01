#include "server/physics/rigid_body.hpp"

#include <mutex>

#include "server/physics/bullet_math.hpp"
#include "server/physics/geometry.hpp"

namespace redoubt::physics {
namespace {

Vec3 inertia_of(const Shape& shape) {
  const Vec3 squares = shape.half_extents_m * shape.half_extents_m;
  if (shape.form == Form::sphere) return Vec3{0.4F * shape.mass_kg * squares.x};
  return (sum_of(squares) - squares) * (shape.mass_kg / 3);
}

}  // namespace

std::unique_ptr<btRigidBody> make_rigid_body() {
  // Bullet numbers new bodies from a global, which every match in the process shares.
  static std::mutex numbering;
  const std::scoped_lock lock(numbering);
  auto rigid = std::make_unique<btRigidBody>(1, nullptr, nullptr);
  rigid->setGravity({0, -kGravityMps2, 0});
  rigid->setFlags(0);  // no gyroscopic force
  return rigid;
}

void load(btRigidBody& rigid, const Body& body, const Shape& shape) {
  rigid.setMassProps(shape.mass_kg, to_bullet(inertia_of(shape)));
  rigid.setLinearVelocity(to_bullet(body.velocity));
  rigid.setAngularVelocity(to_bullet(body.spin));
  rigid.setCenterOfMassTransform(btTransform(to_bullet(body.rotation), to_bullet(body.position)));
}

void store(const btRigidBody& rigid, Body& body) {
  const Quat rotation = from_bullet(rigid.getOrientation());
  body.rotation = glm::dot(rotation, body.rotation) < 0 ? -rotation : rotation;
  body.position = from_bullet(rigid.getCenterOfMassPosition());
  body.velocity = from_bullet(rigid.getLinearVelocity());
  body.spin = from_bullet(rigid.getAngularVelocity());
}

}  // namespace redoubt::physics
