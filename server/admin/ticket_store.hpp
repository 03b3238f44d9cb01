// Stores used ticket ids, so that neither a restart nor another server of a cluster takes one
// again.
#pragma once

#include <functional>

#include "server/admin/database.hpp"
#include "server/net/used_tickets.hpp"

namespace redoubt::admin {

// Has `tickets` store new ones. A single server first loads its unexpired ones, which blocks on the
// disk. The database must outlive every call of UsedTickets::spend(), and `tickets` the database.
[[nodiscard]] Result<> attach_ticket_store(net::UsedTickets& tickets, Database& database,
                                           std::function<net::Date()> now);

}  // namespace redoubt::admin
