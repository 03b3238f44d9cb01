#include "loadtest/bots/camera.hpp"

#include <algorithm>

namespace redoubt::loadtest {

Camera::Camera(const wire::MapInfo& map, float side_m, std::uint32_t spawn)
    : half_{side_m / 2, side_m / 2},
      map_size_m_{map.size_x_m(), map.size_z_m()},
      home_(map_size_m_ * 0.5F) {
  if (flatbuffers::VectorLength(map.spawns()) > 0) {
    const wire::Vec3& at = *map.spawns()->Get(spawn % map.spawns()->size());
    home_ = {at.x(), at.z()};
  }
  centre_ = clamp_to_map(home_);
}

bool Camera::follow(const std::optional<ViewTarget>& target, float seconds) {
  const Vec2 offset = clamp_to_map(target ? target->centre : home_) - centre_;
  if (length(offset) < 1) return false;
  centre_ += target ? direction(offset) * std::min(length(offset), target->max_speed_mps * seconds)
                    : offset;
  return true;
}

// A view wider than the map is centred on it.
Vec2 Camera::clamp_to_map(Vec2 centre) const {
  const auto along = [](float at, float half, float size) {
    const float margin = std::min(half, size / 2);
    return std::max(margin, std::min(at, size - margin));
  };
  return {along(centre.x, half_.x, map_size_m_.x), along(centre.z, half_.z, map_size_m_.z)};
}

}  // namespace redoubt::loadtest
