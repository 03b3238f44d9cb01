// Geometry in metres. The y axis points up; a Vec2 lies on the ground plane, so it has x and z.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace redoubt {

using Vec3 = glm::vec3;
using Quat = glm::quat;

inline constexpr Quat kUpright{1, 0, 0, 0};

struct Vec2 {
  float x = 0;
  float z = 0;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
  friend constexpr Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.z * scale}; }
  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
};

constexpr Vec2 flat(Vec3 point) { return {point.x, point.z}; }
constexpr Vec3 at_height(Vec2 point, float y) { return {point.x, y, point.z}; }
constexpr float square(float value) { return value * value; }
constexpr float dot(Vec2 a, Vec2 b) { return (a.x * b.x) + (a.z * b.z); }
// Positive when the shorter turn from a to b is the one from +x to +z.
constexpr float cross(Vec2 a, Vec2 b) { return (a.x * b.z) - (a.z * b.x); }
constexpr float length_squared(Vec2 v) { return dot(v, v); }
inline float length(Vec2 v) { return std::sqrt(dot(v, v)); }
inline float distance(Vec2 a, Vec2 b) { return length(a - b); }

// The unit vector along v, or zero if v has no direction.
inline Vec2 direction(Vec2 v) {
  const float size = length(v);
  return size > 1e-6F ? v * (1 / size) : Vec2{};
}

inline Vec2 no_longer_than(Vec2 v, float limit) {
  return length_squared(v) > square(limit) ? v * (limit / length(v)) : v;
}

inline Vec2 nearest_on_segment(Vec2 point, Vec2 a, Vec2 b) {
  const float span = length_squared(b - a);
  return span > 0 ? a + (b - a) * std::clamp(dot(point - a, b - a) / span, 0.0F, 1.0F) : a;
}

// An axis-aligned box.
struct Box {
  Vec3 min{};
  Vec3 max{};

  friend bool operator==(const Box&, const Box&) = default;
};

inline bool intersect(const Box& a, const Box& b) {
  return a.min.x < b.max.x && b.min.x < a.max.x && a.min.z < b.max.z && b.min.z < a.max.z &&
         a.min.y < b.max.y && b.min.y < a.max.y;
}

}  // namespace redoubt
