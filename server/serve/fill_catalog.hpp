// Fills the catalog at startup, and works out the lobby's defaults.
#pragma once

#include "server/config/settings.hpp"
#include "server/host/lobby.hpp"
#include "server/reload/content_watcher.hpp"

namespace redoubt::serve {

[[nodiscard]] Result<host::LobbyOptions> fill_catalog(host::Catalog& catalog,
                                                      reload::ContentWatcher& watcher,
                                                      const config::Settings& settings, Fork& fork);

}  // namespace redoubt::serve
