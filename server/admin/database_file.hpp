// Makes, opens and copies redoubt.db, and notices when it has been lost.
#pragma once

#include <filesystem>

#include "server/admin/sqlite.hpp"

namespace redoubt::admin {

inline constexpr const char* kDatabaseFile = "redoubt.db";
// An empty file that records that the folder has a database.
inline constexpr const char* kDatabaseMarkerFile = "database.created";

// Opens and migrates the folder's database, or an in-memory one if the path is empty. Creates one
// if the folder never had one. Fails if it is missing, truncated or unreadable.
[[nodiscard]] Result<Sqlite> open_database(const std::filesystem::path& data_dir);

// Switches to write-ahead logging, in which readers do not block writes. If a reader or a full disk
// prevents that for now, the database stays usable in its old mode.
void try_write_ahead_log(Sqlite& sqlite);

// Writes a consistent copy of the database to a private file, even while a server is using it.
[[nodiscard]] Result<> copy_database(const std::filesystem::path& data_dir,
                                     const std::filesystem::path& copy);

}  // namespace redoubt::admin
