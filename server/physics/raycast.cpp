#include "server/physics/raycast.hpp"

namespace redoubt::physics {
namespace {

std::optional<Hit> hit_ground(const Ground& ground, Vec3 from, Vec3 travel) {
  if (ground.empty()) return std::nullopt;
  const Vec3 end = from + travel;
  const Slope slope = ground.slope_at(flat(end));
  const float depth_m = slope.height_m - end.y;
  const float descent_m = -slope.lift_m(travel);
  if (depth_m < 0 || descent_m <= 0) return std::nullopt;
  return Hit{std::max(0.0F, 1 - (depth_m / descent_m)), slope.normal()};
}

}  // namespace

std::optional<Hit> cast_ray(const Scenery& scenery, Vec3 from, Vec3 travel) {
  std::optional<Hit> first = hit_ground(scenery.ground(), from, travel);
  const Sweep ray{from, travel, kFlushM};
  const auto test = [&](const auto& piece) {
    const std::optional<Hit> hit = first_hit(piece, ray);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  };
  const Box bounds = ray.bounds();
  scenery.for_each_block(bounds, test);
  scenery.for_each_mesh_triangle(bounds, test);
  return first;
}

}  // namespace redoubt::physics
