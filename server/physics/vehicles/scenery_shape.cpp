#include "server/physics/vehicles/scenery_shape.hpp"

#include <array>

#include "server/physics/bullet_math.hpp"

namespace redoubt::physics {

void SceneryShape::processAllTriangles(btTriangleCallback* callback, const btVector3& min,
                                       const btVector3& max) const {
  int index = 0;
  const auto offer = [&](const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    std::array corners{to_bullet(a), to_bullet(b), to_bullet(c)};
    callback->processTriangle(corners.data(), 0, index++);
  };
  const Box near{from_bullet(min), from_bullet(max)};
  scenery_->ground().for_each_triangle(near, offer);
  scenery_->for_each_mesh_triangle(near, offer);
}

void SceneryShape::getAabb(const btTransform& /*pose*/, btVector3& min, btVector3& max) const {
  min = {0, -terrain::kMaxHeightM, 0};
  max = {terrain::kMaxSideM, terrain::kMaxHeightM, terrain::kMaxSideM};
}

}  // namespace redoubt::physics
