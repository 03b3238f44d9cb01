// Decodes a PNG of any depth and colour type to brightness alone.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::terrain {

inline constexpr int kMaxImageSide = 4097;

struct GreyImage {
  int columns = 0;
  int rows = 0;
  std::vector<float> levels;  // row by row, from 0 for black to 1 for white

  [[nodiscard]] float at(int column, int row) const {
    return levels[(static_cast<std::size_t>(row) * columns) + column];
  }
};

// Levels are the stored numbers: a heightmap's gamma and transparency mean nothing. An image that
// is too large is refused from its header.
[[nodiscard]] Result<GreyImage> decode_png(std::string_view bytes, std::string_view source);

}  // namespace redoubt::terrain
