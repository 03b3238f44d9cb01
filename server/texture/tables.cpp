#include "server/texture/tables.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace redoubt::texture {
namespace {

void add_clustering(Mode& mode, int i, int j, int k) {
  // Sums over the texels of their weights, counted in steps, and of the squares of those.
  const int sum = i + j + k;
  const int squares = (5 * i) + (3 * j) + k;
  const int spread = (kBlockTexels * squares) - (sum * sum);
  if (spread == 0) return;  // a single run fixes no line; Mode::solid serves for that

  const auto pair = [](int low, int high) { return static_cast<std::uint8_t>(pair_of(low, high)); };
  mode.clusterings[mode.count++] = {{pair(i, j), pair(i, k), pair(j, k)},
                                    static_cast<float>((i * 65536) + (j * 256) + k),
                                    kBlockTexels / static_cast<float>(spread)};
}

void list_clusterings(Mode& mode) {
  for (int k = 0; k < kCuts; ++k) {
    for (int j = 0; j <= k; ++j) {
      for (int i = 0; i <= (mode.steps == 3 ? j : 0); ++i) add_clustering(mode, i, j, k);
    }
  }
}

// Of pairs that are equally near, the closest together: graphics cards round a blend differently.
void list_solids(Mode& mode, int channel) {
  const int bits = channel == 1 ? 6 : 5;
  constexpr int kFarthest = 4;  // a level alone is this near to any value
  std::array<std::pair<int, int>, 256> best;
  best.fill({kFarthest + 1, 0});
  for (int first = 0; first < 1 << bits; ++first) {
    for (int second = 0; second < 1 << bits; ++second) {
      const int blend =
          (((mode.steps - 1) * value_of(first, bits)) + value_of(second, bits)) / mode.steps;
      for (int value = std::max(0, blend - kFarthest); value <= std::min(255, blend + kFarthest);
           ++value) {
        const std::pair rank(std::abs(blend - value), std::abs(first - second));
        if (rank >= best[value]) continue;
        best[value] = rank;
        mode.solid[channel][0][value] = static_cast<float>(first);
        mode.solid[channel][1][value] = static_cast<float>(second);
      }
    }
  }
}

Tables make_tables() {
  Tables modes{Mode{.steps = 3, .heats = 19}, Mode{.steps = 2, .heats = 3}};
  for (Mode& mode : modes) {
    list_clusterings(mode);
    for (int channel = 0; channel < 3; ++channel) list_solids(mode, channel);
  }
  return modes;
}

}  // namespace

const Tables& tables() {
  static const Tables kTables = make_tables();
  return kTables;
}

}  // namespace redoubt::texture
