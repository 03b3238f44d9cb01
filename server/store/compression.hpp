// Compresses and decompresses whole buffers as zstd frames.
#pragma once

#include <cstddef>
#include <optional>

#include "server/store/records.hpp"

namespace redoubt::store {

[[nodiscard]] Bytes compress(ByteView plain);
// Returns nullopt if the frame is invalid or decompresses to more than `max_bytes`.
[[nodiscard]] std::optional<Bytes> decompress(ByteView frame, std::size_t max_bytes);

}  // namespace redoubt::store
