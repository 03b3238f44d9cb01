#include "server/texture/dds.hpp"

#include <algorithm>
#include <cmath>

#include "server/texture/block.hpp"
#include "server/texture/image_file.hpp"
#include "shared/core/check.hpp"

namespace redoubt::texture {
namespace {

// Places in the header, in words of 32 bits.
enum Field : std::size_t {
  magic = 0,
  header_bytes = 1,
  flags = 2,
  height = 3,
  width = 4,
  top_level_bytes = 5,
  level_count = 7,
  format_bytes = 19,
  format_flags = 20,
  format_code = 21,
  capabilities = 27,
};

std::uint32_t number_at(std::span<const std::uint8_t> bytes, std::size_t at, std::size_t count) {
  std::uint32_t number = 0;
  while (count-- > 0) number = (number << 8U) | bytes[at + count];
  return number;
}

using Colour = std::array<int, 3>;

Colour colour_of(std::uint32_t word) {
  const auto level = static_cast<int>(word);
  return {value_of(level / 2048, 5), value_of(level / 32 % 64, 6), value_of(level % 32, 5)};
}

std::array<Colour, 4> palette_of(std::uint32_t first, std::uint32_t second) {
  std::array<Colour, 4> palette{colour_of(first), colour_of(second)};
  for (int c = 0; c < 3; ++c) {
    const int a = palette[0][c];
    const int b = palette[1][c];
    palette[2][c] = first > second ? (a + a + b) / 3 : (a + b) / 2;
    palette[3][c] = first > second ? (a + b + b) / 3 : 0;
  }
  return palette;
}

}  // namespace

DdsLayout layout_of(Size size, bool mipmaps) {
  DdsLayout layout{.bytes = kDdsHeaderBytes};
  while (true) {
    layout.levels.push_back({size, layout.bytes});
    layout.bytes += blocks_in(size) * kBlockBytes;
    if (!mipmaps || size == Size{1, 1}) return layout;
    size = {std::max(1, size.width / 2), std::max(1, size.height / 2)};
  }
}

std::array<std::uint8_t, kDdsHeaderBytes> header_of(const DdsLayout& layout) {
  std::array<std::uint8_t, kDdsHeaderBytes> header{};
  const auto put = [&](Field field, std::size_t number) {
    for (std::size_t i = 0; i < 4; ++i) {
      header[(4 * field) + i] = static_cast<std::uint8_t>(number >> (8 * i));
    }
  };
  const Size size = layout.levels.front().size;
  const bool mipmaps = layout.levels.size() > 1;
  put(magic, 0x20534444);  // "DDS "
  put(header_bytes, 124);
  // CAPS, HEIGHT, WIDTH, PIXELFORMAT and LINEARSIZE; MIPMAPCOUNT
  put(flags, 0x81007U | (mipmaps ? 0x20000U : 0U));
  put(height, size.height);
  put(width, size.width);
  put(top_level_bytes, blocks_in(size) * kBlockBytes);
  put(level_count, layout.levels.size());
  put(format_bytes, 32);
  put(format_flags, 0x4);                                   // FOURCC
  put(format_code, 0x31545844);                             // "DXT1"
  put(capabilities, 0x1000U | (mipmaps ? 0x400008U : 0U));  // TEXTURE; MIPMAP and COMPLEX
  return header;
}

std::optional<DdsLayout> read_layout(std::span<const std::uint8_t> dds) {
  if (dds.size() < kDdsHeaderBytes) return std::nullopt;
  const auto get = [&](Field field) { return number_at(dds, 4 * field, 4); };
  const auto side = [&](Field field) {
    return static_cast<int>(std::clamp<std::uint32_t>(get(field), 1, kMaxImageSide));
  };
  DdsLayout layout = layout_of({side(width), side(height)}, get(level_count) > 1);
  if (layout.bytes != dds.size()) return std::nullopt;
  if (!std::ranges::equal(header_of(layout), dds.first(kDdsHeaderBytes))) return std::nullopt;
  return layout;
}

Image decode_level(std::span<const std::uint8_t> dds, const MipLevel& level) {
  REDOUBT_CHECK(level.offset + (blocks_in(level.size) * kBlockBytes) <= dds.size());
  Image image(level.size);
  std::size_t at = level.offset;
  for (int top = 0; top < level.size.height; top += kBlockSide) {
    for (int left = 0; left < level.size.width; left += kBlockSide, at += kBlockBytes) {
      const auto palette = palette_of(number_at(dds, at, 2), number_at(dds, at + 2, 2));
      std::uint32_t indices = number_at(dds, at + 4, 4);
      for (int i = 0; i < kBlockTexels; ++i, indices /= 4) {
        const int x = left + (i % kBlockSide);
        const int y = top + (i / kBlockSide);
        if (x >= level.size.width || y >= level.size.height) continue;
        for (int c = 0; c < 3; ++c) {
          image.at(x, y)[c] = static_cast<std::uint8_t>(palette[indices % 4][c]);
        }
      }
    }
  }
  return image;
}

double psnr(const Image& original, const Image& copy) {
  REDOUBT_CHECK(original.size == copy.size);
  std::int64_t squares = 0;
  for (std::size_t i = 0; i < original.rgb.size(); ++i) {
    const std::int64_t off = original.rgb[i] - copy.rgb[i];
    squares += off * off;
  }
  if (squares == 0) return kMaxPsnr;
  const double mean = static_cast<double>(squares) / static_cast<double>(original.rgb.size());
  return std::min(kMaxPsnr, 10 * std::log10(255 * 255 / mean));
}

}  // namespace redoubt::texture
