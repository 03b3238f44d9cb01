// Fills the catalog from the bundled maps and rules, the operator's folders, and the defaults.
// Later entries replace earlier ones of the same name.
#pragma once

#include "server/config/settings.hpp"
#include "server/host/catalog.hpp"
#include "server/host/lobby.hpp"
#include "server/map_images/texture_routes.hpp"

namespace redoubt::serve {

// The default map and the operator's maps are baked now, so that no lobby offers one that cannot be
// played. A bad file in a folder is logged and skipped; a bad default is an error.
[[nodiscard]] Result<host::LobbyOptions> fill_catalog(host::Catalog& catalog,
                                                      const config::Settings& settings, Fork& fork,
                                                      map_images::GroundImages& images);

}  // namespace redoubt::serve
