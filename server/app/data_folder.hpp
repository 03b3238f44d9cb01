// The folder where a server keeps what it stores. Only one server at a time may have it.
#pragma once

#include <filesystem>
#include <memory>

#include "shared/platform/disk.hpp"

namespace redoubt::app {

// The folder is this process's for as long as the file is open.
using FolderClaim = std::unique_ptr<platform::AppendFile>;

// Makes the folder if need be. An empty path claims nothing.
[[nodiscard]] Result<FolderClaim> claim_data_folder(const std::filesystem::path& folder);

}  // namespace redoubt::app
