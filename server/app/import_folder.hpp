// `redoubt admin import`: copies a stopped single server's data into a cluster's database.
#pragma once

#include <filesystem>

#include "server/config/settings.hpp"

namespace redoubt::app {

// Prints what it copied. If it skipped anything, it copies the rest and then fails.
[[nodiscard]] Result<> import_folder(const std::filesystem::path& folder,
                                     const config::Settings& settings, bool as_json);

}  // namespace redoubt::app
