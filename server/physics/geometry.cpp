#include "server/physics/geometry.hpp"

#include <glm/gtc/quaternion.hpp>
#include <limits>

namespace redoubt::physics {
namespace {

Clearance clearance_along(Vec3 offset, Vec3 fallback_normal) {
  const float distance_m = glm::length(offset);
  return {distance_m > 1e-6F ? offset / distance_m : fallback_normal, distance_m};
}

// From a box that is centred on the origin.
Clearance clearance_of_centred(Vec3 half_m, Vec3 point) {
  const Vec3 beyond = glm::abs(point) - half_m;
  int axis = beyond.x > beyond.y ? 0 : 1;
  if (beyond.z > beyond[axis]) axis = 2;
  Vec3 normal{0};
  normal[axis] = std::copysign(1.0F, point[axis]);
  if (beyond[axis] <= 0) return {normal, beyond[axis]};
  return clearance_along(point - glm::clamp(point, -half_m, half_m), normal);
}

}  // namespace

Solid solid_of(const Body& body, const Shape& shape) {
  if (shape.form == Form::sphere) {
    return {Form::sphere, body.position, Vec3{shape.half_extents_m.x}};
  }
  return {Form::box, body.position, shape.half_extents_m,
          glm::mat3_cast(glm::normalize(body.rotation))};
}

Clearance clearance(const Box& box, Vec3 point) {
  return clearance_of_centred((box.max - box.min) / 2.0F, point - ((box.min + box.max) / 2.0F));
}

Clearance clearance(const Solid& solid, Vec3 point) {
  if (solid.form == Form::sphere) {
    const Clearance from_centre = clearance_along(point - solid.centre, {0, 1, 0});
    return {from_centre.normal, from_centre.distance_m - solid.half_m.x};
  }
  const Clearance local = clearance_of_centred(solid.half_m, (point - solid.centre) * solid.axes);
  return {solid.axes * local.normal, local.distance_m};
}

Clearance clearance(const Triangle& triangle, Vec3 point) {
  constexpr float kNone = std::numeric_limits<float>::max();
  float least_m2 = kNone;
  Vec3 from_halo{};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = triangle.corners[(i + 1) % 3] - triangle.corners[i];
    const Vec3 offset = point - triangle.corners[i];
    if (glm::dot(glm::cross(edge, offset), triangle.normal) >= 0) continue;
    const float along = std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0F, 1.0F);
    const Vec3 from_edge = offset - (edge * along);
    if (glm::dot(from_edge, from_edge) < least_m2) {
      least_m2 = glm::dot(from_edge, from_edge);
      from_halo = from_edge;
    }
  }
  if (least_m2 < kNone) return clearance_along(from_halo, triangle.normal);
  const float height_m = glm::dot(point - triangle.corners[0], triangle.normal);
  return {height_m < 0 ? -triangle.normal : triangle.normal, std::abs(height_m)};
}

}  // namespace redoubt::physics
