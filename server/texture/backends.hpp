// The three ways to turn an image into its blocks. Each writes the same bytes to `blocks`, which
// has room for them all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/texture/image.hpp"

namespace redoubt::texture {

// One block at a time, on the calling thread.
void encode_plainly(const Image& image, std::uint8_t* blocks);

// A block in each lane of the widest vectors that the processor has.
void encode_with_simd(const Image& image, std::uint8_t* blocks, Fork& fork);

// These two return what went wrong, if anything did.
[[nodiscard]] std::optional<std::string> start_cuda();
[[nodiscard]] std::optional<std::string> encode_with_cuda(const Image& image, std::uint8_t* blocks);

}  // namespace redoubt::texture
