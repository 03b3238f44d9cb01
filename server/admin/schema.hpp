// The tables of redoubt.db, as numbered migrations.
#pragma once

#include "server/sql/sqlite.hpp"

namespace redoubt::admin {

// Migrates an empty or older database. Refuses, without writing, one that is newer or belongs to
// another program.
[[nodiscard]] Result<> migrate(sql::Sqlite& database);

}  // namespace redoubt::admin
