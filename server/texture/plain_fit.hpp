// The cluster fit for one block at a time: the whole of the plain back end, and of a CUDA thread.
#pragma once

#include <array>

#include "server/texture/tables.hpp"

namespace redoubt::texture::plain {

using Real = float;
using Mask = bool;

REDOUBT_HOST_DEVICE Real all(float value) { return value; }
REDOUBT_HOST_DEVICE Real least(Real a, Real b) { return a < b ? a : b; }
REDOUBT_HOST_DEVICE Real most(Real a, Real b) { return a < b ? b : a; }
// Only of numbers from 0 to 2^31.
REDOUBT_HOST_DEVICE Real round_down(Real a) { return static_cast<float>(static_cast<int>(a)); }
REDOUBT_HOST_DEVICE Real choose(Mask first, Real a, Real b) { return first ? a : b; }
REDOUBT_HOST_DEVICE Real one_if(Mask mask) { return mask ? 1.0F : 0.0F; }
REDOUBT_HOST_DEVICE bool any(Mask mask) { return mask; }
REDOUBT_HOST_DEVICE Real look_up(const float* table, Real at) {
  return table[static_cast<int>(at)];
}

#define REDOUBT_FIT REDOUBT_HOST_DEVICE
#include "server/texture/cluster_fit.hpp"
#undef REDOUBT_FIT

// `blocks` points to the image's first block.
REDOUBT_HOST_DEVICE void encode_block(const std::uint8_t* rgb, Size size, std::size_t block,
                                      const Tables& modes, std::uint8_t* blocks) {
  std::array<float, kBlockTexels> texels;
  gather_block(rgb, size, block, texels.data(), 1);
  store_block(fit_block(texels, modes).data(), 1, blocks + (block * kBlockBytes));
}

}  // namespace redoubt::texture::plain
