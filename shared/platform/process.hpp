// Figures and settings of the running process.
#pragma once

#include <cstdint>
#include <filesystem>

#include "shared/core/result.hpp"

namespace redoubt::platform {

// The most memory that has been resident at once.
[[nodiscard]] std::uint64_t peak_rss_bytes();

[[nodiscard]] Result<std::filesystem::path> executable_path();

// Raises the limit on open files, and so on sockets, as far as the system lets it. Returns the
// limit.
std::uint64_t raise_open_file_limit();

// When this thread wakes, or any that it starts from now on, it waits its turn for a busy core
// rather than taking it at once. It does nothing if the host has chosen a policy of their own.
void wake_without_preempting();

[[nodiscard]] bool standard_error_is_terminal();

}  // namespace redoubt::platform
