// Seeded random numbers that are the same on every platform, which <random>'s distributions are
// not.
#pragma once

#include <cstdint>

namespace redoubt {

// A SplitMix64 stream. It costs nothing to make one, so the game keeps none: it keys a new stream
// by (seed, tick, entity), and no draw depends on the order in which tasks ran.
class Random {
 public:
  constexpr explicit Random(std::uint64_t seed, std::uint64_t first_key = 0,
                            std::uint64_t second_key = 0)
      : state_(mix(mix(mix(seed + kStep) + first_key) + second_key)) {}

  constexpr std::uint64_t next() { return mix(state_ += kStep); }
  // In [0, bound).
  constexpr std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(((next() >> 32U) * bound) >> 32U);
  }
  // In [0, 1).
  constexpr float unit() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }
  constexpr float between(float low, float high) { return low + ((high - low) * unit()); }

 private:
  static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace redoubt
