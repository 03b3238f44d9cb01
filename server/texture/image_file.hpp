// Reads PNG and JPEG files of any depth and colour type as RGB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "server/texture/image.hpp"
#include "shared/core/result.hpp"

namespace redoubt::texture {

inline constexpr int kMaxImageSide = 16'384;
inline constexpr std::size_t kMaxImagePixels = std::size_t{8192} * 8192;
inline constexpr std::size_t kMaxImageFileBytes = std::size_t{512} << 20U;

// The bytes tell the format. Values are taken as they are stored: transparency, gamma, colour
// profiles and orientation are ignored. An image that is too large is refused from its header.
[[nodiscard]] Result<Image> decode_image(std::string_view bytes, const std::string& place);
[[nodiscard]] Result<Image> load_image(const std::filesystem::path& path);

// The parts of decode_image().
[[nodiscard]] Result<Size> check_size(std::uint64_t width, std::uint64_t height,
                                      const std::string& place);
[[nodiscard]] Result<Image> decode_png(std::string_view bytes, const std::string& place);
[[nodiscard]] Result<Image> decode_jpeg(std::string_view bytes, const std::string& place);

}  // namespace redoubt::texture
