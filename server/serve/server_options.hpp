// Converts the settings to the network layer's options.
#pragma once

#include "server/config/settings.hpp"
#include "server/net/server.hpp"

namespace redoubt::serve {

[[nodiscard]] net::ServerOptions server_options(const config::Settings& settings);
[[nodiscard]] net::TicketRules ticket_rules(const config::Settings& settings);

}  // namespace redoubt::serve
