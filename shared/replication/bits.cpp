#include "shared/replication/bits.hpp"

namespace redoubt::replication {

// Four short codes make one number, so the writer's branches are taken a quarter as often.
void BitWriter::codes(std::span<const std::uint32_t> values, int order) {
  constexpr std::size_t kGroup = 4;
  for (; values.size() >= kGroup; values = values.subspan(kGroup)) {
    std::uint64_t joined = 0;
    int length = 0;
    for (const std::uint32_t value : values.first<kGroup>()) {
      const std::uint64_t biased = value + (std::uint64_t{1} << order);
      const int count = (2 * width_of(biased)) - 1 - order;
      joined = (joined << (count % 64)) | biased;
      length += count;
    }
    if (length <= 32) [[likely]] {
      bits(joined, length);
    } else {
      for (const std::uint32_t value : values.first<kGroup>()) code(value, order);
    }
  }
  for (const std::uint32_t value : values) code(value, order);
}

}  // namespace redoubt::replication
