// Pixels laid over a map, with x to the right and z down.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "shared/core/result.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::map_images {

template <class Pixel>
class Canvas {
 public:
  Canvas(Vec2 size_m, float longer_side_pixels, Pixel background)
      : pixel_m_(std::max(size_m.x, size_m.z) / longer_side_pixels),
        width_(std::max(1, static_cast<int>(std::lround(size_m.x / pixel_m_)))),
        height_(std::max(1, static_cast<int>(std::lround(size_m.z / pixel_m_)))),
        pixels_(static_cast<std::size_t>(width_) * height_, background) {}

  [[nodiscard]] float pixel_m() const { return pixel_m_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] const std::vector<Pixel>& pixels() const { return pixels_; }

  // Coordinates are clamped to the edges.
  [[nodiscard]] Pixel& at(int column, int row) { return pixels_[index_of(column, row)]; }
  [[nodiscard]] const Pixel& at(int column, int row) const {
    return pixels_[index_of(column, row)];
  }

  // Calls paint(centre, pixel) for each pixel that the rectangle touches.
  template <class Paint>
  void paint_over(Vec2 min, Vec2 max, Paint paint) {
    const int last_row = std::min(height_ - 1, along(max.z));
    const int last_column = std::min(width_ - 1, along(max.x));
    for (int row = std::max(0, along(min.z)); row <= last_row; ++row) {
      for (int column = std::max(0, along(min.x)); column <= last_column; ++column) {
        paint(Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * pixel_m_,
              at(column, row));
      }
    }
  }

  // With both ends at one point, it is a disc.
  void stroke(Vec2 from, Vec2 to, float radius_m, Pixel ink) {
    const Vec2 margin{radius_m, radius_m};
    paint_over(Vec2{std::min(from.x, to.x), std::min(from.z, to.z)} - margin,
               Vec2{std::max(from.x, to.x), std::max(from.z, to.z)} + margin,
               [&](Vec2 point, Pixel& pixel) {
                 if (distance(point, nearest_on_segment(point, from, to)) <= radius_m) pixel = ink;
               });
  }

 private:
  [[nodiscard]] int along(float metres) const {
    return static_cast<int>(std::floor(metres / pixel_m_));
  }

  [[nodiscard]] std::size_t index_of(int column, int row) const {
    return (static_cast<std::size_t>(std::clamp(row, 0, height_ - 1)) * width_) +
           std::clamp(column, 0, width_ - 1);
  }

  float pixel_m_;
  int width_;
  int height_;
  std::vector<Pixel> pixels_;
};

// Red, green and blue, from 0 to 255.
using Colour = Vec3;

// The bytes of a PNG file. Each of its pixels is the mean of `samples` by `samples` of the canvas.
[[nodiscard]] Result<std::string> encode_png(const Canvas<Colour>& canvas, int samples = 1);

}  // namespace redoubt::map_images
