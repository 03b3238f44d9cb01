#include "server/bench/density.hpp"

#include <algorithm>
#include <array>

#include "shared/core/grid.hpp"

namespace redoubt::bench {

Density density_of(const defense::Horde& horde) {
  constexpr float kSquareM = 4;
  constexpr auto kSide = static_cast<std::size_t>(kPartitionM / kSquareM);
  const auto index = [](float metres) {
    return static_cast<std::size_t>(std::max(metres, 0.0F) / kSquareM) % kSide;
  };
  std::size_t sum_of_squares = 0;
  std::size_t most = 0;
  for (const defense::PartitionSoldiers& soldiers : horde.partitions) {
    std::array<std::size_t, kSide * kSide> counts{};
    for (std::size_t row = 0; row < soldiers.size(); ++row)
      ++counts.at((index(soldiers.z[row]) * kSide) + index(soldiers.x[row]));
    for (const std::size_t count : counts) sum_of_squares += count * count;
    most = std::max(most, std::ranges::max(counts));
  }
  const auto soldiers = static_cast<float>(std::max<std::size_t>(horde.size(), 1));
  return {static_cast<float>(sum_of_squares) / soldiers / square(kSquareM),
          static_cast<float>(most) / square(kSquareM)};
}

}  // namespace redoubt::bench
