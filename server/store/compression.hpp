// Compresses and decompresses whole buffers as zstd frames.
#pragma once

#include <cstddef>
#include <optional>

#include "server/store/records.hpp"

namespace redoubt::store {

[[nodiscard]] Bytes compress(ByteView plain);

// For tens of megabytes of floats, on which effort gains little. It appends the frame to `out`, and
// touches no more memory than the frame needs.
void compress_quickly(ByteView plain, Bytes& out);
// Returns nullopt if the frame is invalid or decompresses to more than `max_bytes`.
[[nodiscard]] std::optional<Bytes> decompress(ByteView frame, std::size_t max_bytes);

}  // namespace redoubt::store
