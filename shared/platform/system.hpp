// What the portable parts of this module need from each system. Nothing outside it includes this.
#pragma once

#include <filesystem>

#include "shared/core/result.hpp"

namespace redoubt::platform {

// The cores that this process may be scheduled on, whatever its quota.
[[nodiscard]] int cpus_in_affinity_mask();

// Renames atomically, replacing any existing file.
[[nodiscard]] Result<> rename_over(const std::filesystem::path& from,
                                   const std::filesystem::path& to);

}  // namespace redoubt::platform
