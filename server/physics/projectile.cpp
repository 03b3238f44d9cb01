#include "server/physics/projectile.hpp"

namespace redoubt::physics {
namespace {

constexpr Vec3 kFallMps{0, -kGravityMps2* kTickSeconds, 0};  // gained in a tick

}  // namespace

Flight::Flight(const Body& projectile, const Shape& shape)
    : sweep_{projectile.position, (projectile.velocity + kFallMps) * kTickSeconds,
             solid_of(projectile, shape).core_m()} {}

void Flight::stop_at(float fraction) {
  fraction_ = std::min(fraction_, fraction);
  stopped_ = true;
}

template <class Piece>
void Flight::test(const Piece& piece, const Sweep& sweep) {
  if (clearance(piece, sweep.from).distance_m < sweep.radius_m + (kSkinM / 2)) {
    stop_at(0);
  } else if (const auto hit = first_hit(piece, sweep)) {
    stop_at(hit->fraction);
  }
}

void Flight::pass(const Solid& body, Vec3 velocity) {
  test(body, {sweep_.from, sweep_.travel - (velocity * kTickSeconds), sweep_.radius_m});
}

void Flight::test_map_edges(Vec2 size_m) {
  const auto test_along = [&](float from, float travel, float size) {
    const float edge = std::clamp(from + travel, 0.0F, size);
    if (edge == from + travel) return;
    stop_at(from < 0 || from > size ? 0 : (edge - from) / travel);
  };
  test_along(sweep_.from.x, sweep_.travel.x, size_m.x);
  test_along(sweep_.from.z, sweep_.travel.z, size_m.z);
}

void Flight::finish(const Statics& statics, Body& projectile) {
  const Scenery& scenery = statics.scenery();
  const Box near = swept(sweep_.bounds(), {}, kSkinM);
  const auto test_piece = [&](const auto& piece) { test(piece, sweep_); };
  statics.for_each_box(near, test_piece);
  scenery.for_each_mesh_triangle(near, test_piece);
  scenery.ground().for_each_triangle(near, test_piece);
  test_map_edges(scenery.size_m());

  Vec3 end = glm::clamp(sweep_.at(fraction_), at_height({}, -INFINITY),
                        at_height(scenery.size_m(), INFINITY));
  if (!scenery.ground().empty() && end.y < scenery.ground().slope_at(flat(end)).height_m) {
    end.y = scenery.ground().slope_at(flat(end)).height_m;  // it was fired from under the ground
    stopped_ = true;
  }
  projectile.position = end;
  projectile.velocity = stopped_ ? Vec3{} : projectile.velocity + kFallMps;
  projectile.touching = stopped_;
  projectile.asleep = false;
}

}  // namespace redoubt::physics
