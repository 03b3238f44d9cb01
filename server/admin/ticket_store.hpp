// Stores used ticket ids in redoubt.db, so that a restart does not make them usable again.
#pragma once

#include <functional>

#include "server/admin/database.hpp"
#include "server/net/used_tickets.hpp"

namespace redoubt::admin {

// Loads the unexpired stored tickets into `tickets`, and has it store new ones. Blocks on the disk.
// The database must outlive every call of UsedTickets::spend().
[[nodiscard]] Result<> attach_ticket_store(net::UsedTickets& tickets, Database& database,
                                           std::function<net::Date()> now);

}  // namespace redoubt::admin
