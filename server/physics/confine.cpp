#include "server/physics/confine.hpp"

namespace redoubt::physics {
namespace {

// The share of a body's core that is guarded. The rest is left to the solver, which knows about
// friction and spin.
constexpr float kGuardedShare = 0.5F;

void stop_against(Vec3 normal, Motion& motion) {
  motion.velocity -= normal * std::min(0.0F, glm::dot(motion.velocity, normal));
}

Vec3 on_map(const Scenery& scenery, Vec3 point, float inset_m) {
  const Vec2 size_m = scenery.size_m();
  return {std::max(inset_m, std::min(point.x, size_m.x - inset_m)), point.y,
          std::max(inset_m, std::min(point.z, size_m.z - inset_m))};
}

void keep_on_map(const Scenery& scenery, float core_m, Motion& motion) {
  const Vec3 inside = on_map(scenery, motion.position, core_m);
  if (inside == motion.position) return;
  const Vec3 inward = glm::sign(inside - motion.position);
  stop_against({inward.x, 0, 0}, motion);
  stop_against({0, 0, inward.z}, motion);
  motion.position = inside;
}

void keep_above_ground(const Ground& ground, float guarded_m, Motion& motion) {
  if (ground.empty()) return;
  const Slope slope = ground.slope_at(flat(motion.position));
  if (motion.position.y >= slope.height_m + guarded_m) return;
  motion.position.y = slope.height_m + guarded_m;
  stop_against(slope.normal(), motion);
}

// Returns false if nothing was near the sweep.
bool stop_at_first_hit(const Statics& statics, const Sweep& sweep, Motion& motion) {
  bool any_near = false;
  std::optional<Hit> first;
  const auto test = [&](const auto& piece) {
    any_near = true;
    const auto hit = first_hit(piece, sweep);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  };
  statics.for_each_box(sweep.bounds(), test);
  statics.scenery().for_each_mesh_triangle(sweep.bounds(), test);
  if (first) {
    motion.position = sweep.at(first->fraction);
    stop_against(first->normal, motion);
  }
  return any_near;
}

std::optional<Box> box_holding(const Statics& statics, Vec3 point) {
  std::optional<Box> holder;
  statics.for_each_box({point, point}, [&](const Box& box) { holder = box; });
  return holder;
}

bool can_move_to(const Statics& statics, Vec3 from, Vec3 to, float guarded_m) {
  bool free = on_map(statics.scenery(), to, 0) == to && !box_holding(statics, to);
  const Sweep sweep{from, to - from, guarded_m};
  statics.scenery().for_each_mesh_triangle(sweep.bounds(), [&](const Triangle& triangle) {
    free = free && !first_hit(triangle, sweep);
  });
  return free;
}

// The nearest free place beside the box, or else the one on its top.
Vec3 way_out(const Statics& statics, const Box& box, Vec3 point, float core_m) {
  std::optional<Vec3> best;
  for (const Vec3 exit :
       {Vec3{box.min.x - core_m, point.y, point.z}, Vec3{box.max.x + core_m, point.y, point.z},
        Vec3{point.x, point.y, box.min.z - core_m}, Vec3{point.x, point.y, box.max.z + core_m}}) {
    if (best && glm::distance(point, exit) >= glm::distance(point, *best)) continue;
    if (can_move_to(statics, point, exit, core_m * kGuardedShare)) best = exit;
  }
  return best.value_or(Vec3{point.x, box.max.y + core_m, point.z});
}

}  // namespace

Motion confine(const Statics& statics, Vec3 from, Motion motion, float core_m) {
  const Scenery& scenery = statics.scenery();
  const float guarded_m = core_m * kGuardedShare;
  keep_on_map(scenery, core_m, motion);
  keep_above_ground(scenery.ground(), guarded_m, motion);
  if (!stop_at_first_hit(statics, {from, motion.position - from, guarded_m}, motion)) return motion;

  // Only a body that was placed badly, or built upon, can still be out of bounds.
  keep_on_map(scenery, core_m, motion);
  keep_above_ground(scenery.ground(), guarded_m, motion);
  while (const auto box = box_holding(statics, motion.position)) {
    motion.position = way_out(statics, *box, motion.position, core_m);
    keep_above_ground(scenery.ground(), guarded_m, motion);
  }
  return motion;
}

}  // namespace redoubt::physics
