// Gives a server its administration: the records first, and the routes once there are matches.
#pragma once

#include <memory>

#include "server/admin/service.hpp"
#include "server/config/settings.hpp"
#include "server/host/drain.hpp"
#include "server/net/server.hpp"

namespace redoubt::serve {

[[nodiscard]] Result<std::unique_ptr<admin::AdminService>> open_admin_service(
    const config::Settings& settings);

// `ops` is where the ops listener turned out to be.
void serve_administration(admin::AdminService& service, net::Server& server,
                          const net::Endpoint& ops, host::Lobby& lobby, host::Drain& drain);

}  // namespace redoubt::serve
