// Sets up administration: the database first, and the routes once the lobby exists.
#pragma once

#include <memory>

#include "server/admin/service.hpp"
#include "server/config/settings.hpp"
#include "server/host/drain.hpp"
#include "server/net/server.hpp"

namespace redoubt::serve {

[[nodiscard]] Result<std::unique_ptr<admin::AdminService>> open_admin_service(
    const config::Settings& settings);

// `ops` is the address that the ops listener was bound to.
void serve_administration(admin::AdminService& service, net::Server& server,
                          const net::Endpoint& ops, host::Lobby& lobby, host::Drain& drain);

}  // namespace redoubt::serve
