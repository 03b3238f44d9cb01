// Decodes a PNG of any depth and colour type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::image {

// A sample of 16 bits has its high byte first.
enum class PixelFormat { rgb8, rgba16 };

// Returns a buffer for the pixels, row by row, or rejects the size before any pixel is decoded.
using AllocatePixels =
    std::function<Result<std::span<std::uint8_t>>(std::size_t width, std::size_t height)>;

// Samples are the stored numbers: gamma and colour profiles are ignored.
[[nodiscard]] Result<> read_png(std::string_view bytes, const std::string& place,
                                PixelFormat format, const AllocatePixels& allocate);

}  // namespace redoubt::image
