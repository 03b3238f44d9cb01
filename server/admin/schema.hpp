// The tables of redoubt.db, as numbered migrations.
#pragma once

#include "server/admin/sqlite.hpp"

namespace redoubt::admin {

// Brings an empty or older database up to date. One that is newer, or is another program's, is
// refused and not written to.
[[nodiscard]] Result<> migrate(Sqlite& database);

}  // namespace redoubt::admin
