// The folder where a server keeps what it stores. Only one server at a time may have it.
#pragma once

#include <filesystem>
#include <memory>

#include "server/config/settings.hpp"
#include "shared/platform/disk.hpp"

namespace redoubt::config {

// The default data folder. Empty if the environment does not say where the user's files are.
[[nodiscard]] std::filesystem::path state_folder(const Environment& environment);

// An error if the server is to store its matches, and has nowhere to do so.
[[nodiscard]] Result<> check_has_data_folder(const Settings& settings);

// The folder is this process's for as long as the file is open.
using FolderClaim = std::unique_ptr<platform::AppendFile>;

// Makes the folder if need be, for its owner alone. An ephemeral server claims nothing.
[[nodiscard]] Result<FolderClaim> claim_data_folder(const Settings& settings);

}  // namespace redoubt::config
