// Keeps the ids of used tickets in redoubt.db, so that a restart gives none of them a second seat.
#pragma once

#include <functional>

#include "server/admin/database.hpp"
#include "server/net/used_tickets.hpp"

namespace redoubt::admin {

// Gives `tickets` those that are stored and have not expired, and has it store the next ones. It
// waits for the disk. The database must outlive every call of UsedTickets::spend().
[[nodiscard]] Result<> attach_ticket_store(net::UsedTickets& tickets, Database& database,
                                           std::function<net::Date()> now);

}  // namespace redoubt::admin
