// A fast 64-bit hash (XXH3) for state hashes and checksums. It is no defence against forgery.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace redoubt {

// Pass one call's result as the next one's seed to hash several pieces.
[[nodiscard]] std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

}  // namespace redoubt
