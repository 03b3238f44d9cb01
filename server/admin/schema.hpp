// The tables of redoubt.db, as numbered migrations.
#pragma once

#include "server/admin/sqlite.hpp"

namespace redoubt::admin {

// Migrates an empty or older database. Refuses, without writing, one that is newer or belongs to
// another program.
[[nodiscard]] Result<> migrate(Sqlite& database);

}  // namespace redoubt::admin
