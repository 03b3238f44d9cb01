// Files compiled into the binary, by redoubt_embed() of cmake/Embed.cmake.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace redoubt {

struct EmbeddedFile {
  std::string_view path;  // "maps/meadow.toml"
  std::string_view bytes;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

[[nodiscard]] constexpr std::optional<std::string_view> find_embedded(EmbeddedFiles files,
                                                                      std::string_view path) {
  for (const EmbeddedFile& file : files) {
    if (file.path == path) return file.bytes;
  }
  return std::nullopt;
}

}  // namespace redoubt
