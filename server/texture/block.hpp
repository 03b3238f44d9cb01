// DXT1's 4 by 4 texel block, and its conversion to and from an image. nvcc compiles this too.
#pragma once

#include <cstddef>
#include <cstdint>

#include "server/texture/image.hpp"

#ifdef __CUDACC__
#define REDOUBT_HOST_DEVICE __host__ __device__ inline
#else
#define REDOUBT_HOST_DEVICE inline
#endif

// At -O2, GCC alone leaves short loops rolled, and so their arrays in memory.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define REDOUBT_UNROLL _Pragma("GCC unroll 4")
#else
#define REDOUBT_UNROLL
#endif

namespace redoubt::texture {

inline constexpr int kBlockSide = 4;
inline constexpr int kBlockTexels = 16;
inline constexpr std::size_t kBlockBytes = 8;

// A block is four 16-bit words, each low byte first: two colours as RGB 5:6:5, and then two bits
// for each texel, lowest first. 0 and 1 pick those colours. If the first is the greater number, 2
// and 3 lie a third and two thirds of the way to the second. Otherwise 2 lies halfway, and 3 is
// black.
inline constexpr int kBlockWords = 4;

REDOUBT_HOST_DEVICE std::size_t blocks_along(int pixels) {
  return (static_cast<std::size_t>(pixels) + kBlockSide - 1) / kBlockSide;
}

// They go row by row.
REDOUBT_HOST_DEVICE std::size_t blocks_in(Size size) {
  return blocks_along(size.width) * blocks_along(size.height);
}

// Puts each texel, as the number 0xRRGGBB, at every `stride`-th place of `texels`. A block that
// hangs over an edge repeats the pixels that it has.
REDOUBT_HOST_DEVICE void gather_block(const std::uint8_t* rgb, Size size, std::size_t block,
                                      float* texels, std::size_t stride) {
  const int left = static_cast<int>(block % blocks_along(size.width)) * kBlockSide;
  const int top = static_cast<int>(block / blocks_along(size.width)) * kBlockSide;
  const auto next = [](int at, int first, int limit) { return at + 1 < limit ? at + 1 : first; };
  for (int row = 0, y = top; row < kBlockSide; ++row, y = next(y, top, size.height)) {
    for (int column = 0, x = left; column < kBlockSide; ++column, x = next(x, left, size.width)) {
      const std::uint8_t* pixel = rgb + (3 * ((static_cast<std::size_t>(y) * size.width) + x));
      texels[((row * kBlockSide) + column) * stride] =
          static_cast<float>((pixel[0] * 65536) + (pixel[1] * 256) + pixel[2]);
    }
  }
}

// From every `stride`-th of `words`.
REDOUBT_HOST_DEVICE void store_block(const float* words, std::size_t stride, std::uint8_t* bytes) {
  for (std::size_t i = 0; i < kBlockWords; ++i) {
    const auto word = static_cast<std::uint32_t>(words[i * stride]);
    bytes[2 * i] = static_cast<std::uint8_t>(word);
    bytes[(2 * i) + 1] = static_cast<std::uint8_t>(word >> 8U);
  }
}

// The 8-bit value of a channel's level, which a decoder gets by repeating its bits.
constexpr int value_of(int level, int bits) {
  return (level << (8 - bits)) | (level >> ((2 * bits) - 8));
}

}  // namespace redoubt::texture
