// DirectDraw Surface files of DXT1 blocks: a header, and then each mipmap level, largest first.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/texture/image.hpp"

namespace redoubt::texture {

inline constexpr std::size_t kDdsHeaderBytes = 128;

struct MipLevel {
  Size size;
  std::size_t offset = 0;  // of its blocks, in the file
};

struct DdsLayout {
  std::vector<MipLevel> levels;  // with mipmaps, halved and rounded down to 1 by 1
  std::size_t bytes = 0;
};

[[nodiscard]] DdsLayout layout_of(Size size, bool mipmaps);
[[nodiscard]] std::array<std::uint8_t, kDdsHeaderBytes> header_of(const DdsLayout& layout);
// Returns nullopt unless the file has a header as this module writes it, and a matching length.
[[nodiscard]] std::optional<DdsLayout> read_layout(std::span<const std::uint8_t> dds);

// Blends are rounded down, as libsquish rounds them.
[[nodiscard]] Image decode_level(std::span<const std::uint8_t> dds, const MipLevel& level);

inline constexpr double kMaxPsnr = 100;

// Over the three channels alike, in decibels. Images that are the same get kMaxPsnr.
[[nodiscard]] double psnr(const Image& original, const Image& copy);

}  // namespace redoubt::texture
