// Reads and writes the files that users name.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

// The file's bytes. Fails if it is missing, unreadable, empty, not a plain file, or larger than
// max_bytes, which is found out before any of it is read.
[[nodiscard]] Result<std::string> read_file(const std::filesystem::path& path,
                                            std::size_t max_bytes);

// Replaces the file's contents.
[[nodiscard]] Result<> write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace redoubt
