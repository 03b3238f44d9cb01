// Asks for memory ahead of its use. With hundreds of matches on a core, each is evicted between its
// ticks, and a miss that is waited for costs ten times one that overlaps with others.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>

namespace redoubt {

inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // or GCC deletes calls to a function that does nothing else
}

// Only the first few kilobytes, since the processor follows a longer run by itself.
inline void prefetch(const void* first, std::size_t bytes) {
  constexpr std::size_t kLineBytes = 64;
  constexpr std::size_t kMaxBytes = 4096;
  const char* const begin = static_cast<const char*>(first);
  bytes = std::min(bytes, kMaxBytes);
  for (std::size_t offset = 0; offset < bytes; offset += kLineBytes) prefetch(begin + offset);
  if (bytes > 0) prefetch(begin + bytes - 1);
}

template <std::ranges::contiguous_range... Range>
void prefetch_elements(const Range&... ranges) {
  (prefetch(ranges.data(), ranges.size() * sizeof(std::ranges::range_value_t<Range>)), ...);
}

}  // namespace redoubt
