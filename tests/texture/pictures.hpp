// Pictures for the tests of textures, and PNG files of them.
#pragma once

#include <png.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "server/texture/dds.hpp"
#include "shared/core/random.hpp"

namespace redoubt::texture {

using Bytes = std::vector<std::uint8_t>;
using Pixel = std::array<int, 3>;

inline Image picture(Size size, const std::function<Pixel(int x, int y)>& pixel_at) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Pixel pixel = pixel_at(x, y);
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = std::clamp(pixel[c], 0, 255);
    }
  }
  return image;
}

inline Pixel pixel_of(const Image& image, int x, int y) {
  return {image.at(x, y)[0], image.at(x, y)[1], image.at(x, y)[2]};
}

// Each block is a ramp with noise, of its own strength: solid, faint, strong or clipped.
inline Image assorted_blocks(Size size, std::uint64_t seed) {
  return picture(size, [seed](int x, int y) {
    Random block(seed, x / 4, y / 4);
    Random texel(seed + 1, x, y);
    const int contrast = (1 << block.below(10)) - 1;
    const int noise = contrast >> block.below(6);
    const int along = static_cast<int>(texel.below(17)) - 8;
    Pixel pixel;
    for (int& value : pixel) {
      value = static_cast<int>(block.below(256));
      value += (static_cast<int>(block.below(contrast + 1)) - (contrast / 2)) * along / 8;
      value += static_cast<int>(texel.below(noise + 1));
    }
    return pixel;
  });
}

inline Image top_level(const Bytes& dds) {
  return decode_level(dds, read_layout(dds).value().levels.front());
}

struct PngFormat {
  int colour_type = PNG_COLOR_TYPE_RGB;
  int bits = 8;
  int interlace = PNG_INTERLACE_NONE;
};

// Grey, or a palette of greys, takes the red channel. Any alpha is zero.
inline std::string png_of(const Image& image, PngFormat format = {}) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp from, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_IHDR(png, info, image.size.width, image.size.height, format.bits, format.colour_type,
               format.interlace, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  const bool indexed = format.colour_type == PNG_COLOR_TYPE_PALETTE;
  if (indexed) {
    std::array<png_color, 256> palette{};
    for (int i = 0; i < 256; ++i) palette[i].red = palette[i].green = palette[i].blue = 255 - i;
    png_set_PLTE(png, info, palette.data(), palette.size());
    png_set_tRNS(png, info, std::array<png_byte, 256>{}.data(), 256, nullptr);
  }
  png_write_info(png, info);
  png_set_packing(png);
  const int channels = png_get_channels(png, info);
  for (int rows = png_set_interlace_handling(png) * image.size.height, y = 0; y < rows; ++y) {
    Bytes samples;
    for (int i = 0; i < image.size.width * channels; ++i) {
      const bool alpha = channels % 2 == 0 && i % channels == channels - 1;
      const int value = alpha ? 0 : image.at(i / channels, y % image.size.height)[i % channels];
      // At 16 bits it falls short of the value, by less than rounding makes up.
      const int sample = format.bits == 16 ? std::max(0, (value * 257) - 120)
                                           : (indexed ? 255 - value : value) >> (8 - format.bits);
      if (format.bits == 16) samples.push_back(sample / 256);
      samples.push_back(sample % 256);
    }
    png_write_row(png, samples.data());
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

}  // namespace redoubt::texture
