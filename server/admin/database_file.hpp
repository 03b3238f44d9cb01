// Makes, opens and copies redoubt.db, and notices when it has been lost.
#pragma once

#include <filesystem>

#include "server/admin/sqlite.hpp"

namespace redoubt::admin {

inline constexpr const char* kDatabaseFile = "redoubt.db";
// An empty file that records that the folder has a database.
inline constexpr const char* kDatabaseMarkerFile = "database.created";

// The folder's database, brought up to date, or one in memory if the path is empty. A folder that
// never had one gets a new one. It fails if the database is missing, emptied or unreadable.
[[nodiscard]] Result<Sqlite> open_database(const std::filesystem::path& data_dir);

// Switches to write-ahead logging, in which readers do not block writes. If a reader or a full disk
// prevents that for now, the database stays usable in its old mode.
void try_write_ahead_log(Sqlite& sqlite);

// Writes the database as of one moment to a private file. A server may be using it meanwhile.
[[nodiscard]] Result<> copy_database(const std::filesystem::path& data_dir,
                                     const std::filesystem::path& copy);

}  // namespace redoubt::admin
