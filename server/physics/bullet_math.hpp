// Conversions between our vectors and Bullet's.
#pragma once

#include <LinearMath/btTransform.h>

#include <glm/mat3x3.hpp>

#include "shared/core/vec.hpp"

namespace redoubt::physics {

inline btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }
inline btQuaternion to_bullet(Quat q) { return {q.x, q.y, q.z, q.w}; }

// Bullet keeps a matrix by rows, and glm by columns.
inline btMatrix3x3 to_bullet(const glm::mat3& m) {
  return {m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y, m[0].z, m[1].z, m[2].z};
}

inline Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline Quat from_bullet(const btQuaternion& q) { return {q.w(), q.x(), q.y(), q.z()}; }

inline glm::mat3 from_bullet(const btMatrix3x3& m) {
  return {from_bullet(m.getColumn(0)), from_bullet(m.getColumn(1)), from_bullet(m.getColumn(2))};
}

}  // namespace redoubt::physics
