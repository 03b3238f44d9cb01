// The squares of the map that each have a Bullet world.
#pragma once

#include <cstdint>

#include "server/physics/body.hpp"

namespace redoubt::physics {

// They are numbered row by row, and depend on the map alone.
class Partitions {
 public:
  explicit Partitions(Vec2 size_m)
      : side_m_(size_m.x * size_m.z > square(kLargeMapM) ? 2 * kSideM : kSideM),
        columns_(count_along(size_m.x)),
        rows_(count_along(size_m.z)) {}

  [[nodiscard]] std::uint32_t count() const { return columns_ * rows_; }

  // The body's current partition if it has not strayed far from it, or else the one it is in.
  [[nodiscard]] std::uint32_t preferred_by(const Body& body) const {
    if (body.world != kNoWorld) {
      const std::uint32_t current = body.world % count();
      if (is_near(body.position.x, current % columns_) &&
          is_near(body.position.z, current / columns_))
        return current;
    }
    return (index_along(body.position.z, rows_) * columns_) +
           index_along(body.position.x, columns_);
  }

 private:
  static constexpr float kSideM = 64;
  static constexpr float kLargeMapM = 1024;  // beyond which the side doubles
  static constexpr float kHysteresisM = 4;

  [[nodiscard]] std::uint32_t count_along(float size_m) const {
    return static_cast<std::uint32_t>(std::max(1.0F, std::ceil(size_m / side_m_)));
  }

  [[nodiscard]] std::uint32_t index_along(float metres, std::uint32_t count) const {
    return static_cast<std::uint32_t>(
        std::clamp(metres / side_m_, 0.0F, static_cast<float>(count - 1)));
  }

  [[nodiscard]] bool is_near(float metres, std::uint32_t index) const {
    const float middle = (static_cast<float>(index) + 0.5F) * side_m_;
    return std::abs(metres - middle) <= (side_m_ / 2) + kHysteresisM;
  }

  float side_m_;
  std::uint32_t columns_;
  std::uint32_t rows_;
};

}  // namespace redoubt::physics
