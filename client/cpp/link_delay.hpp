// The delay of a simulated network link, for tests.
#pragma once

#include <chrono>
#include <cstdint>

namespace redoubt::client {

// Bytes take `delay` in each direction, give or take up to `jitter`, and keep their order.
struct LinkDelay {
  std::chrono::steady_clock::duration delay{};
  std::chrono::steady_clock::duration jitter{};
  std::uint64_t seed = 0;

  [[nodiscard]] bool is_set() const { return delay.count() > 0 || jitter.count() > 0; }
};

}  // namespace redoubt::client
