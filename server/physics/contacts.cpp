#include "server/physics/contacts.hpp"

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>

#include <algorithm>
#include <limits>
#include <span>

#include "server/physics/bullet_math.hpp"

namespace redoubt::physics {
namespace {

// A box takes a triangle's own normal unless another is shallower by this much. Otherwise it would
// trip on the seams of a flat floor.
constexpr float kSeamM = 0.05F;

template <class Piece>
void collide_sphere(const Solid& sphere, Vec3 travel, const Piece& piece, Contacts& contacts) {
  const float radius_m = sphere.half_m.x;
  const auto [normal, distance_m] = clearance(piece, sphere.centre);
  const float gap_m = distance_m - radius_m;
  if (gap_m <= kSkinM) {
    contacts.push_back({sphere.centre - (normal * radius_m), sphere.centre - (normal * distance_m),
                        normal, gap_m});
  } else if (gap_m <= -glm::dot(normal, travel)) {
    const auto hit = first_hit(piece, {sphere.centre, travel, radius_m});
    if (!hit) return;
    const Vec3 on_sphere = sphere.centre - (hit->normal * radius_m);
    const Vec3 ahead = travel * hit->fraction;
    contacts.push_back({on_sphere, on_sphere + ahead, hit->normal, -glm::dot(hit->normal, ahead)});
  }
}

// Tries the box at points along its travel, too close together for it to skip anything, and keeps
// the first contacts that touch(box) appends.
template <class Touch>
void look_ahead(const Solid& box, Vec3 travel, Contacts& contacts, Touch touch) {
  const std::size_t first = contacts.size();
  touch(box);
  const float travel_m = glm::length(travel);
  if (contacts.size() > first || travel_m < kSkinM) return;

  const int stops = 1 + static_cast<int>(2 * travel_m / box.core_m());
  Solid moved = box;
  for (int stop = 1; stop <= stops && contacts.size() == first; ++stop) {
    moved.centre = box.centre + (travel * (static_cast<float>(stop) / static_cast<float>(stops)));
    touch(moved);
  }
  const Vec3 ahead = moved.centre - box.centre;
  for (Contact& contact : std::span(contacts).subspan(first)) {
    contact.on_mover -= ahead;
    contact.gap_m = std::max(0.0F, contact.gap_m - glm::dot(contact.normal, ahead));
  }
}

// Bullet's detector reports only overlaps, so it is shown a mover that has grown by its skin.
class BoxBoxContacts final : public btDiscreteCollisionDetectorInterface::Result {
 public:
  BoxBoxContacts(const Solid& mover, Contacts& contacts) : mover_(&mover), contacts_(&contacts) {}

  void setShapeIdentifiersA(int /*part*/, int /*index*/) override {}
  void setShapeIdentifiersB(int /*part*/, int /*index*/) override {}

  void addContactPoint(const btVector3& bullet_normal, const btVector3& point,
                       btScalar distance_m) override {
    const Vec3 normal = from_bullet(bullet_normal);
    const Vec3 on_other = mover_->centre + from_bullet(point);
    const float gap_m = distance_m + (kSkinM * sum_of(glm::abs(normal * mover_->axes)));
    contacts_->push_back({on_other + (normal * gap_m), on_other, normal, gap_m});
  }

 private:
  const Solid* mover_;
  Contacts* contacts_;
};

// False if the bounds share at most an edge, as with diagonal neighbours in a stack.
bool may_press(const Box& a, const Box& b) {
  const Vec3 shared_m = glm::min(a.max, b.max) - glm::max(a.min, b.min);
  const float middle_m =
      std::clamp(shared_m.x, std::min(shared_m.y, shared_m.z), std::max(shared_m.y, shared_m.z));
  return min_of(shared_m) > -kSkinM && middle_m > 2 * kSkinM;
}

void touch_boxes(const Solid& mover, const Solid& other, Contacts& contacts) {
  if (!may_press(mover.bounds(), other.bounds())) return;
  const btBoxShape mover_shape(to_bullet(mover.half_m + kSkinM));
  const btBoxShape other_shape(to_bullet(other.half_m));
  btDiscreteCollisionDetectorInterface::ClosestPointInput input;
  // Measured from the mover, so that a far corner of the map is as exact as the origin.
  input.m_transformA = btTransform(to_bullet(mover.axes));
  input.m_transformB = btTransform(to_bullet(other.axes), to_bullet(other.centre - mover.centre));
  BoxBoxContacts result(mover, contacts);
  btBoxBoxDetector(&mover_shape, &other_shape).getClosestPoints(input, result, nullptr);
}

// Convex. Each cut adds at most a corner, and a triangle is cut by at most six planes.
struct Polygon {
  std::array<Vec3, 9> corners;
  std::size_t count = 0;

  [[nodiscard]] std::span<const Vec3> points() const { return {corners.data(), count}; }

  void add(Vec3 point) {
    if (count < corners.size()) corners[count++] = point;
  }

  // Keeps the part where dot(point, normal) <= limit.
  void cut(Vec3 normal, float limit) {
    const auto is_kept = [&](const Vec3& point) { return glm::dot(point, normal) <= limit; };
    if (std::ranges::all_of(points(), is_kept)) return;
    const Polygon whole = *this;
    count = 0;
    for (std::size_t i = 0; i < whole.count; ++i) {
      const Vec3 from = whole.corners[i];
      const Vec3 to = whole.corners[i + 1 < whole.count ? i + 1 : 0];
      const float from_over = glm::dot(from, normal) - limit;
      const float to_over = glm::dot(to, normal) - limit;
      if (from_over <= 0) add(from);
      if ((from_over <= 0) != (to_over <= 0)) {
        add(from + ((to - from) * (from_over / (from_over - to_over))));
      }
    }
  }
};

// A candidate separating axis for a box and a triangle, in the box's frame. A point's gap is its
// distance along the normal, less the level, for a point of the box; and the reverse for one of the
// triangle.
struct Separation {
  Polygon patch;
  Vec3 normal{};
  float level_m = 0;
  bool on_box = false;

  [[nodiscard]] float gap_m(Vec3 point) const {
    const float over_m = glm::dot(point, normal) - level_m;
    return on_box ? over_m : -over_m;
  }

  // The lowest float if the patch is empty.
  [[nodiscard]] float depth_m() const {
    float depth_m = std::numeric_limits<float>::lowest();
    for (const Vec3 point : patch.points()) depth_m = std::max(depth_m, -gap_m(point));
    return depth_m;
  }
};

Vec3 unit_along(int axis, float sign) {
  Vec3 unit{0};
  unit[axis] = std::copysign(1.0F, sign);
  return unit;
}

// Pushes on the face of the box that the part of the triangle inside it is nearest to.
Separation part_by_face(Vec3 half_m, const Triangle& triangle) {
  Separation parting;
  for (const Vec3 corner : triangle.corners) parting.patch.add(corner);
  for (int axis = 0; axis < 3; ++axis) {
    parting.patch.cut(unit_along(axis, 1), half_m[axis] + kSkinM);
    parting.patch.cut(unit_along(axis, -1), half_m[axis] + kSkinM);
  }
  Box inside{half_m + kSkinM, -half_m - kSkinM};
  for (const Vec3 point : parting.patch.points()) {
    inside = {glm::min(inside.min, point), glm::max(inside.max, point)};
  }
  const Vec3 depth_m = half_m + glm::min(inside.max, -inside.min);
  int axis = depth_m.x < depth_m.y ? 0 : 1;
  if (depth_m.z < depth_m[axis]) axis = 2;
  parting.normal = unit_along(axis, -inside.min[axis] - inside.max[axis]);
  parting.level_m = -half_m[axis];
  return parting;
}

// Pushes along the triangle's normal, on as much of the box's nearest face as lies over it.
Separation part_by_plane(Vec3 half_m, const Triangle& triangle, Vec3 normal) {
  const Vec3 lean = glm::abs(normal);
  int axis = lean.x > lean.y ? 0 : 1;
  if (lean.z > lean[axis]) axis = 2;
  const Vec3 middle = unit_along(axis, -normal[axis]) * half_m;
  const Vec3 u = unit_along((axis + 1) % 3, 1) * half_m;
  const Vec3 v = unit_along((axis + 2) % 3, 1) * half_m;

  Separation parting{.patch = {{middle + u + v, middle - u + v, middle - u - v, middle + u - v}, 4},
                     .normal = normal,
                     .level_m = glm::dot(triangle.corners[0], normal),
                     .on_box = true};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 outward =
        glm::cross(triangle.corners[(i + 1) % 3] - triangle.corners[i], triangle.normal);
    parting.patch.cut(outward, glm::dot(triangle.corners[i], outward));
  }
  return parting;
}

// The box is on the side that `facing` points to. If it began the step clear of the triangle's
// plane, it can only have come through that.
void touch_triangle(const Solid& box, const Triangle& triangle, Vec3 facing, bool began_clear,
                    Contacts& contacts) {
  if (glm::dot(box.centre - triangle.corners[0], facing) > box.reach_m(facing) + kSkinM) return;
  Triangle local{{}, triangle.normal * box.axes};
  for (std::size_t i = 0; i < 3; ++i) {
    local.corners[i] = (triangle.corners[i] - box.centre) * box.axes;
  }
  Separation parting = part_by_plane(box.half_m, local, facing * box.axes);
  const float depth_m = parting.depth_m();
  const bool meets_plane = depth_m >= -kSkinM;
  if (began_clear && !meets_plane) return;
  if (!began_clear) {
    const Separation by_face = part_by_face(box.half_m, local);
    if (!meets_plane || depth_m > by_face.depth_m() + kSeamM) parting = by_face;
  }

  const Vec3 normal = box.axes * parting.normal;
  for (const Vec3 point : parting.patch.points()) {
    const Vec3 on_map = box.centre + (box.axes * point);
    const float gap_m = parting.gap_m(point);
    const Vec3 on_box = parting.on_box ? on_map : on_map + (normal * gap_m);
    contacts.push_back({on_box, on_box - (normal * gap_m), normal, gap_m});
  }
}

}  // namespace

void collide(const Solid& mover, Vec3 travel, const Solid& other, Contacts& contacts) {
  if (mover.form == Form::sphere) {
    collide_sphere(mover, travel, other, contacts);
  } else if (other.form == Form::sphere) {
    const std::size_t first = contacts.size();
    collide_sphere(other, -travel, mover, contacts);
    for (Contact& contact : std::span(contacts).subspan(first)) {
      contact = {contact.on_other, contact.on_mover, -contact.normal, contact.gap_m};
    }
  } else {
    look_ahead(mover, travel, contacts,
               [&](const Solid& moved) { touch_boxes(moved, other, contacts); });
  }
}

void collide(const Solid& mover, Vec3 travel, const Triangle& triangle, Contacts& contacts) {
  if (mover.form == Form::sphere) {
    collide_sphere(mover, travel, triangle, contacts);
    return;
  }
  const float height_m = glm::dot(mover.centre - triangle.corners[0], triangle.normal);
  const Vec3 facing = height_m < 0 ? -triangle.normal : triangle.normal;
  const bool began_clear = std::abs(height_m) > mover.reach_m(facing) - kSeamM;
  look_ahead(mover, travel, contacts, [&](const Solid& moved) {
    touch_triangle(moved, triangle, facing, began_clear, contacts);
  });
}

}  // namespace redoubt::physics
