#include "server/games/rally/point_index.hpp"

namespace redoubt::rally {

void PointIndex::index(Vec2 size_m) {
  const auto count = static_cast<float>(std::max<std::size_t>(1, points_.size()));
  spacing_m_ = std::max(size_m.x, size_m.z) / std::sqrt(count);
  grid_.build(points_, spacing_m_);
}

}  // namespace redoubt::rally
