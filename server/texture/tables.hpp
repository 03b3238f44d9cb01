// Precomputed tables for the search for a block's endpoints.
//
// Put a block's texels in order, take their mean away, and let P(n) be the sum of the first n. A
// clustering cuts them at i <= j <= k, and gives the four runs 1, 2/3, 1/3 and 0 of the first
// endpoint. Least squares then sees the texels only through the moment S = P(i) + P(j) + P(k): each
// endpoint is the mean plus a multiple of S, and they take a multiple of |S|^2 off the squared
// error of the mean alone. Three runs, of 1, 1/2 and 0, are the same with i = 0, since P(0) is
// zero.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "server/texture/block.hpp"

namespace redoubt::texture {

inline constexpr int kCuts = kBlockTexels + 1;
inline constexpr int kPairsOfCuts = kCuts * (kCuts + 1) / 2;

// The place of the cuts i <= j among all pairs.
REDOUBT_HOST_DEVICE int pair_of(int i, int j) { return (j * (j + 1) / 2) + i; }

struct Clustering {
  std::array<std::uint8_t, 3> pairs;  // of its cuts
  float cuts;                         // i, j and k, as the bytes of one number
  float gain;                         // the multiple of |S|^2
};

// One of a block's two kinds of palette.
struct Mode {
  static constexpr std::size_t kMaxClusterings = kCuts * (kCuts + 1) * (kCuts + 2) / 6;

  int steps;  // from one endpoint to the other: 3 for four colours, or 2 for three
  int heats;  // more give better blocks, and cost time
  int count;
  std::array<Clustering, kMaxClusterings> clusterings;
  // By channel, endpoint and 8-bit value: the levels whose first blend is nearest to that value.
  std::array<std::array<std::array<float, 256>, 2>, 3> solid;
};

using Tables = std::array<Mode, 2>;

[[nodiscard]] const Tables& tables();

}  // namespace redoubt::texture
