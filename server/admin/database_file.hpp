// Makes, opens and copies redoubt.db, and notices when it has been lost.
#pragma once

#include <filesystem>
#include <memory>

#include "server/sql/sqlite.hpp"

namespace redoubt::admin {

inline constexpr const char* kDatabaseFile = "redoubt.db";
// An empty file that records that the folder has a database.
inline constexpr const char* kDatabaseMarkerFile = "database.created";
// An empty file that records that a cluster's server started here last, so the database is stale.
inline constexpr const char* kClusterMarkerFile = "cluster.joined";

using OwnedSqlite = std::unique_ptr<sql::Sqlite>;

// Opens and migrates the folder's database, or an in-memory one if the path is empty. Creates one
// if the folder never had one. Fails if it is missing, truncated or unreadable.
[[nodiscard]] Result<OwnedSqlite> open_database(const std::filesystem::path& data_dir);
// Whether the folder has one, or should have.
[[nodiscard]] bool has_database(const std::filesystem::path& data_dir);
// Copies an unused database's files to an empty folder, which it makes private, and opens and
// migrates them there. So it writes nothing in the data folder.
[[nodiscard]] Result<OwnedSqlite> open_scratch_copy(const std::filesystem::path& data_dir,
                                                    const std::filesystem::path& scratch);
// Notes whether the server that starts is one of a cluster, if the folder has a database.
void mark_cluster_use(const std::filesystem::path& data_dir, bool is_in_cluster);

// Switches to write-ahead logging, in which readers do not block writes. If a reader or a full disk
// prevents that for now, the database stays usable in its old mode.
void try_write_ahead_log(sql::Database& sqlite);

// Writes a consistent copy of the database to a private file, even while a server is using it.
[[nodiscard]] Result<> copy_database(const std::filesystem::path& data_dir,
                                     const std::filesystem::path& copy);

}  // namespace redoubt::admin
