#include "server/physics/free_flight.hpp"

namespace redoubt::physics {

bool is_clear_of_scenery(const Statics& statics, Box reach) {
  reach.min.y -= kGravityMps2 * square(kTickSeconds);
  const Scenery& scenery = statics.scenery();
  if (!scenery.ground().is_below(reach) || std::min(reach.min.x, reach.min.z) < 0 ||
      reach.max.x > scenery.size_m().x || reach.max.z > scenery.size_m().z) {
    return false;
  }
  bool is_clear = true;
  const auto meet = [&](const auto& /*piece*/) { is_clear = false; };
  statics.for_each_box(reach, meet);
  scenery.for_each_mesh_triangle(reach, meet);
  return is_clear;
}

void fall_freely(Body& body) {
  body.velocity.y -= kGravityMps2 * kTickSeconds;
  body.position += body.velocity * kTickSeconds;
  body.velocity = limited(body.velocity, kMaxSpeedMps);
  body.spin = limited(body.spin, kMaxTurnRadians / kTickSeconds);
  // The tangent of half the turn, to three terms of its series.
  const Vec3 half = body.spin * (kTickSeconds / 2);
  const float squared = glm::dot(half, half);
  const Vec3 tangent = half * (1 + (squared * ((1.0F / 3) + (squared * (2.0F / 15)))));
  body.rotation = glm::normalize(Quat(1, tangent.x, tangent.y, tangent.z) * body.rotation);
  body.touching = false;
}

}  // namespace redoubt::physics
