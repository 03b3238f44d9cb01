#include "server/store/compression.hpp"

#include <zstd.h>

#include <bit>
#include <chrono>
#include <memory>
#include <thread>

#include "shared/core/check.hpp"

namespace redoubt::store {

namespace {

using Context = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;

}  // namespace

Bytes compress(ByteView plain, Effort effort) {
  // Making a context costs more than compressing a small buffer.
  thread_local const Context context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  Bytes frame(ZSTD_compressBound(plain.size()));
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), frame.data(), frame.size(), plain.data(), plain.size(),
                        effort == Effort::low ? 1 : ZSTD_CLEVEL_DEFAULT);
  REDOUBT_CHECK(ZSTD_isError(size) == 0);
  frame.resize(size);
  return frame;
}

void compress_in_background(ByteView plain, Bytes& out) {
  constexpr int kQuickLevel = -10;
  constexpr std::size_t kChunkBytes = std::size_t{1} << 20U;
  const Context context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kQuickLevel);
  out.reserve(std::bit_ceil(out.size() + ZSTD_compressBound(plain.size())));
  Bytes chunk(kChunkBytes);
  ZSTD_inBuffer input{plain.data(), plain.size(), 0};
  for (std::size_t unflushed = 1; unflushed != 0;) {
    ZSTD_outBuffer output{chunk.data(), chunk.size(), 0};
    unflushed = ZSTD_compressStream2(context.get(), &output, &input, ZSTD_e_end);
    REDOUBT_CHECK(ZSTD_isError(unflushed) == 0);
    out.insert(out.end(), chunk.data(), chunk.data() + output.pos);
    if (unflushed != 0) std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }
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
