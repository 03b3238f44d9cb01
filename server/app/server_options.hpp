// What the network layer is told of the settings.
#pragma once

#include "server/app/settings.hpp"
#include "server/net/server.hpp"

namespace redoubt::app {

[[nodiscard]] net::ServerOptions server_options(const Settings& settings);
[[nodiscard]] net::TicketRules ticket_rules(const Settings& settings);

}  // namespace redoubt::app
