// Whole buffers to and from zstd frames.
#pragma once

#include <cstddef>
#include <optional>

#include "server/store/records.hpp"

namespace redoubt::store {

[[nodiscard]] Bytes compress(ByteView plain);
// Nothing if the frame is unsound, or holds more than `max_bytes`.
[[nodiscard]] std::optional<Bytes> decompress(ByteView frame, std::size_t max_bytes);

}  // namespace redoubt::store
