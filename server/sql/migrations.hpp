// The schema of a cluster's database, as the numbered scripts in migrations/.
#pragma once

#include "server/sql/postgres.hpp"
#include "shared/core/embedded.hpp"

namespace redoubt::sql {

// In order. One that has shipped never changes. A release that changes a stored format adds one, if
// only an empty one, which keeps its matches from older servers.
[[nodiscard]] EmbeddedFiles migration_scripts();

// Runs the scripts that the database lacks. Any number of servers may call it at once. It refuses a
// schema that is newer than the scripts.
[[nodiscard]] Result<> migrate(Postgres& database, EmbeddedFiles scripts = migration_scripts());

// Connects and migrates.
[[nodiscard]] Result<std::unique_ptr<Postgres>> open_cluster_database(const std::string& url);

}  // namespace redoubt::sql
