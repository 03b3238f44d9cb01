// Randomness for painting ground, cheap enough to ask for several times at each of millions of
// texels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec4.hpp>
#include <vector>

#include "shared/core/vec.hpp"

namespace redoubt::map_images {

// Four independent noise values.
using Clouds = glm::vec4;

// Four random values from 0 to 1 for a grid cell.
inline Clouds dice(int column, int row, std::uint32_t seed) {
  std::uint32_t bits = (static_cast<std::uint32_t>(column) * 0x9E3779B1U) ^
                       (static_cast<std::uint32_t>(row) * 0x85EBCA77U) ^ (seed * 0xC2B2AE3DU);
  bits = (bits ^ (bits >> 16U)) * 0x7FEB352DU;
  bits = (bits ^ (bits >> 15U)) * 0x846CA68BU;
  bits ^= bits >> 16U;
  return Clouds(bits & 255U, (bits >> 8U) & 255U, (bits >> 16U) & 255U, bits >> 24U) * (1.0F / 255);
}

// std::floor is a library call on baseline x86-64.
inline int whole_part(float value) {
  const int towards_zero = static_cast<int>(value);
  return value < static_cast<float>(towards_zero) ? towards_zero - 1 : towards_zero;
}

class CloudTile {
 public:
  CloudTile() {
    float weight = 1.3F;
    for (int cells = 8; cells < kSide; cells *= 2, weight *= 0.62F) add_octave(cells, weight);
  }

  // Mostly within 0.7 of zero. It repeats after one unit, and its largest features are an eighth.
  [[nodiscard]] Clouds at(Vec2 point) const {
    const Vec2 scaled = point * kSide;
    const int x = whole_part(scaled.x);
    const int z = whole_part(scaled.z);
    const float across = scaled.x - static_cast<float>(x);
    return glm::mix(glm::mix(texel(x, z), texel(x + 1, z), across),
                    glm::mix(texel(x, z + 1), texel(x + 1, z + 1), across),
                    scaled.z - static_cast<float>(z));
  }

 private:
  static constexpr int kSide = 256;

  [[nodiscard]] const Clouds& texel(int x, int z) const {
    return texels_[((z & (kSide - 1)) * kSide) + (x & (kSide - 1))];
  }

  void add_octave(int cells, float weight) {
    const int step = kSide / cells;
    const auto ease = [&](int at) {
      return glm::smoothstep(0.0F, static_cast<float>(step), static_cast<float>(at % step));
    };
    for (int i = 0; i < kSide * kSide; ++i) {
      // Shifted, so that the octaves' lattices do not line up.
      const int x = (i % kSide) + (cells * 3);
      const int z = (i / kSide) + (cells * 5);
      const auto corner = [&](int right, int down) {
        return dice(((x / step) + right) % cells, ((z / step) + down) % cells, cells);
      };
      const Clouds value = glm::mix(glm::mix(corner(0, 0), corner(1, 0), ease(x)),
                                    glm::mix(corner(0, 1), corner(1, 1), ease(x)), ease(z));
      texels_[i] += (value - 0.5F) * weight;
    }
  }

  std::vector<Clouds> texels_ = std::vector<Clouds>(std::size_t{kSide} * kSide, Clouds(0));
};

}  // namespace redoubt::map_images
