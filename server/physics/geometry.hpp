// The convex pieces that collide, and how far a point or a moving sphere is from each.
#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <optional>

#include "server/physics/body.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::physics {

// Surfaces nearer than this are in contact.
inline constexpr float kSkinM = 0.01F;
// A point that stands no further than this out of a plane lies in it.
inline constexpr float kFlushM = 2e-3F;

inline float min_of(Vec3 v) { return std::min(std::min(v.x, v.y), v.z); }
inline float sum_of(Vec3 v) { return v.x + v.y + v.z; }

inline Vec3 limited(Vec3 v, float most) {
  const float size_squared = glm::dot(v, v);
  return size_squared > square(most) ? v * (most / std::sqrt(size_squared)) : v;
}

inline Box box_around(Vec3 centre, Vec3 half_m) { return {centre - half_m, centre + half_m}; }

// The swept bounds of the box, plus a margin.
inline Box swept(const Box& box, Vec3 travel, float margin_m) {
  return {box.min + glm::min(travel, Vec3{0}) - margin_m,
          box.max + glm::max(travel, Vec3{0}) + margin_m};
}

inline bool overlap(const Box& a, const Box& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z &&
         a.min.y <= b.max.y && b.min.y <= a.max.y;
}

// A box or a sphere, placed on the map.
struct Solid {
  Form form = Form::box;
  Vec3 centre{};
  Vec3 half_m{};  // a sphere's radius is in all three
  glm::mat3 axes{1};

  // The radius of the largest sphere inside it.
  [[nodiscard]] float core_m() const { return min_of(half_m); }

  // How far it reaches from its centre along a unit vector.
  [[nodiscard]] float reach_m(Vec3 along) const {
    return form == Form::sphere ? half_m.x : glm::dot(glm::abs(along * axes), half_m);
  }

  [[nodiscard]] Box bounds() const {
    if (form == Form::sphere) return box_around(centre, half_m);
    return box_around(centre, (glm::abs(axes[0]) * half_m.x) + (glm::abs(axes[1]) * half_m.y) +
                                  (glm::abs(axes[2]) * half_m.z));
  }
};

[[nodiscard]] Solid solid_of(const Body& body, const Shape& shape);

inline Solid solid_of(const Box& box) {
  return {Form::box, (box.min + box.max) / 2.0F, (box.max - box.min) / 2.0F};
}

// Triangles are double-sided.
struct Triangle {
  std::array<Vec3, 3> corners;
  Vec3 normal;  // seen from here, the corners run counter-clockwise
};

// Returns nullopt if the corners are collinear.
inline std::optional<Triangle> triangle_of(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 across = glm::cross(b - a, c - a);
  const float twice_area_m2 = glm::length(across);
  if (twice_area_m2 < 1e-8F) return std::nullopt;
  return Triangle{{a, b, c}, across / twice_area_m2};
}

// The signed distance from a surface, negative inside, and the outward direction.
struct Clearance {
  Vec3 normal;
  float distance_m;
};

[[nodiscard]] Clearance clearance(const Box& box, Vec3 point);
[[nodiscard]] Clearance clearance(const Solid& solid, Vec3 point);
[[nodiscard]] Clearance clearance(const Triangle& triangle, Vec3 point);

struct Sweep {
  Vec3 from;
  Vec3 travel;
  float radius_m;

  [[nodiscard]] Vec3 at(float fraction) const { return from + (travel * fraction); }
  [[nodiscard]] Box bounds() const { return swept({from, from}, travel, radius_m); }
};

struct Hit {
  float fraction;  // of the travel
  Vec3 normal;
};

// Where a sphere runs into a piece. One that starts in touch and moves away does not.
// Along a line the distance to a convex piece is convex, so Newton's steps never overshoot.
template <class Piece>
std::optional<Hit> first_hit(const Piece& piece, const Sweep& sweep) {
  constexpr int kMaxSteps = 16;
  constexpr float kCloseEnoughM = 1e-3F;
  float fraction = 0;
  for (int step = 0; fraction <= 1; ++step) {
    const auto [normal, distance_m] = clearance(piece, sweep.at(fraction));
    const float closing_m = -glm::dot(normal, sweep.travel);
    if (closing_m <= 1e-6F) break;
    const float gap_m = distance_m - sweep.radius_m;
    if (gap_m < kCloseEnoughM || step == kMaxSteps) return Hit{fraction, normal};
    fraction += gap_m / closing_m;
  }
  return std::nullopt;
}

}  // namespace redoubt::physics
