// An opaque image with 8 bits per channel, and resizing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "shared/core/fork.hpp"

namespace redoubt::texture {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
  [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
};

struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;  // row by row from the top left

  explicit Image(Size of_size) : size(of_size), rgb(3 * of_size.pixels()) {}

  [[nodiscard]] std::uint8_t* at(int x, int y) { return &rgb[offset_of(x, y)]; }
  [[nodiscard]] const std::uint8_t* at(int x, int y) const { return &rgb[offset_of(x, y)]; }

 private:
  [[nodiscard]] std::size_t offset_of(int x, int y) const {
    return 3 * ((static_cast<std::size_t>(y) * size.width) + x);
  }
};

// Each pixel is the mean of the stored values in the area that it covers, so an odd side loses
// nothing when it is halved.
[[nodiscard]] Image resize(const Image& image, Size size, Fork& fork);

}  // namespace redoubt::texture
