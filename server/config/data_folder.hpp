// The server's data folder. Only one server at a time may store matches in it.
#pragma once

#include <filesystem>
#include <memory>

#include "server/config/settings.hpp"
#include "shared/platform/disk.hpp"

namespace redoubt::config {

inline constexpr const char* kLockFile = "lock";

// The default data folder. Empty if the environment does not say where the user's files are.
[[nodiscard]] std::filesystem::path state_folder(const Environment& environment);

// Fails if the server should store its matches but has no data folder.
[[nodiscard]] Result<> check_has_data_folder(const Settings& settings);

// This process owns the folder while the file is open.
using FolderClaim = std::unique_ptr<platform::AppendFile>;

// Creates the folder if needed, with owner-only access. An ephemeral server claims nothing, and
// nor does one of a cluster, which keeps only content and caches there.
[[nodiscard]] Result<FolderClaim> claim_data_folder(const Settings& settings);

}  // namespace redoubt::config
