// Sets up administration: the database first, and the routes once the lobby exists.
#pragma once

#include <memory>
#include <optional>

#include "server/admin/service.hpp"
#include "server/config/settings.hpp"
#include "server/host/drain.hpp"
#include "server/net/server.hpp"

namespace redoubt::serve {

// Nothing, if the settings ask for no webhooks.
[[nodiscard]] Result<std::optional<webhook::Target>> webhook_target(
    const config::Settings& settings);

// `cluster` is null for a single server, and must outlive the service.
[[nodiscard]] Result<std::unique_ptr<admin::AdminService>> open_admin_service(
    const config::Settings& settings, sql::Postgres* cluster);

// `ops` is the address that the ops listener was bound to. `peers` is null for a single server. One
// of a cluster also mounts AdminService::link_routes() on its link listener.
void serve_administration(admin::AdminService& service, net::Server& server,
                          const net::Endpoint& ops, host::Lobby& lobby, host::Drain& drain,
                          admin::Peers* peers);

}  // namespace redoubt::serve
