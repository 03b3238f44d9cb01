#include "server/store/compression.hpp"

#include <zstd.h>

#include <memory>

#include "shared/core/check.hpp"

namespace redoubt::store {

Bytes compress(ByteView plain) {
  // Making a context costs more than compressing a small buffer.
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  Bytes frame(ZSTD_compressBound(plain.size()));
  const std::size_t size = ZSTD_compressCCtx(context.get(), frame.data(), frame.size(),
                                             plain.data(), plain.size(), ZSTD_CLEVEL_DEFAULT);
  REDOUBT_CHECK(ZSTD_isError(size) == 0);
  frame.resize(size);
  return frame;
}

std::optional<Bytes> decompress(ByteView frame, std::size_t max_bytes) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_bytes) return std::nullopt;  // also rejects zstd's "unknown" and "error" values
  Bytes plain(size);
  if (ZSTD_decompress(plain.data(), plain.size(), frame.data(), frame.size()) != size) {
    return std::nullopt;
  }
  return plain;
}

}  // namespace redoubt::store
