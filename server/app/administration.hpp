// Gives a server its administration: the records first, and the routes once there are matches.
#pragma once

#include <memory>

#include "server/admin/office.hpp"
#include "server/app/drain.hpp"
#include "server/app/settings.hpp"
#include "server/net/server.hpp"

namespace redoubt::app {

[[nodiscard]] Result<std::unique_ptr<admin::Office>> open_office(const Settings& settings);

// `ops` is where the ops listener turned out to be.
void serve_administration(admin::Office& office, net::Server& server, const net::Endpoint& ops,
                          match::Lobby& lobby, Drain& drain);

}  // namespace redoubt::app
