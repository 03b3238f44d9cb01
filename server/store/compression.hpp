// Compresses and decompresses whole buffers as zstd frames.
#pragma once

#include <cstddef>
#include <optional>

#include "server/store/records.hpp"

namespace redoubt::store {

enum class Effort : std::uint8_t { low, usual };

[[nodiscard]] Bytes compress(ByteView plain, Effort effort = Effort::usual);

// Appends the frame to `out`. It is for tens of megabytes of floats, on which effort gains little.
// It pauses after each millisecond or so, because a scheduler that has given a core to a busy
// thread is slow to take it back for the ticks.
void compress_in_background(ByteView plain, Bytes& out);

// Returns nullopt if the frame is invalid or decompresses to more than `max_bytes`.
[[nodiscard]] std::optional<Bytes> decompress(ByteView frame, std::size_t max_bytes);

}  // namespace redoubt::store
