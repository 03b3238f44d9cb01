// Counts whole numbers into fixed buckets, cheaply enough for every stage of every tick. It takes
// no lock, so it belongs to one thread at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace redoubt {

// Each has its own sum, so that counting a value touches one cache line.
struct Bucket {
  std::uint64_t count = 0;
  std::int64_t sum = 0;
};

// A bucket holds what is above the bound before it, up to its own. The last has no bound.
template <const auto& Bounds>
struct Histogram {
  std::array<Bucket, Bounds.size() + 1> buckets{};

  void add(std::int64_t value) {
    // From the low end, since the shortest times are those that cannot afford a search.
    std::size_t i = 0;
    while (i < Bounds.size() && value > Bounds[i]) ++i;
    ++buckets[i].count;
    buckets[i].sum += value;
  }

  Histogram& operator+=(const Histogram& other) {
    for (std::size_t i = 0; i < buckets.size(); ++i) {
      buckets[i].count += other.buckets[i].count;
      buckets[i].sum += other.buckets[i].sum;
    }
    return *this;
  }
};

// Fine enough for a stage of ten microseconds, and dense round the tick's budget of 33.3 ms.
// clang-format off
inline constexpr auto kNanosecondBounds = std::to_array<std::int64_t>({
    2'000, 5'000, 7'500, 10'000, 15'000, 20'000, 30'000, 50'000, 75'000,
    100'000, 150'000, 200'000, 300'000, 500'000,
    1'000'000, 2'000'000, 5'000'000, 10'000'000, 15'000'000, 20'000'000,
    25'000'000, 28'000'000, 31'000'000, 33'300'000, 36'000'000, 40'000'000, 50'000'000, 67'000'000,
    100'000'000, 150'000'000, 250'000'000, 500'000'000, 1'000'000'000, 2'500'000'000});
// clang-format on

inline constexpr auto kByteBounds = std::to_array<std::int64_t>(
    {128, 256, 512, 1024, 2048, 4096, 8192, 16'384, 32'768, 65'536, 131'072, 262'144, 1'048'576});

using NanosecondHistogram = Histogram<kNanosecondBounds>;
using ByteHistogram = Histogram<kByteBounds>;

}  // namespace redoubt
