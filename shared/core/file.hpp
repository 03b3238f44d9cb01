// Reads the files that users name, up to a stated size.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "shared/core/result.hpp"

namespace redoubt {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

// The file's bytes. Fails if it is missing, unreadable, empty, not a plain file, or larger than
// max_bytes, which is found out before any of it is read.
[[nodiscard]] Result<std::string> read_file(const std::filesystem::path& path,
                                            std::size_t max_bytes);

}  // namespace redoubt
