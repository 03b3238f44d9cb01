// Writes a consistent copy of a data folder as one tar file. It only reads the folder, so a running
// server is not involved and never waits.
#pragma once

#include <cstdint>
#include <filesystem>

#include "shared/core/result.hpp"

namespace redoubt::admin {

inline constexpr const char* kClusterBackupRemedy = "back up a cluster's database with pg_dump";

struct BackupSummary {
  std::uint64_t matches = 0;
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};

// On success `file` is complete, synced and private. On failure it is unchanged.
[[nodiscard]] Result<BackupSummary> back_up(const std::filesystem::path& data_dir,
                                            const std::filesystem::path& file);

}  // namespace redoubt::admin
