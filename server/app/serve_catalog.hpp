// Gathers what a server offers: the bundled maps and rules, those in the host's folders, and the
// defaults. Each takes the place of an earlier one of the same name.
#pragma once

#include "server/app/settings.hpp"
#include "server/app/texture_routes.hpp"
#include "server/match/catalog.hpp"
#include "server/match/lobby.hpp"

namespace redoubt::app {

// The default map and the host's own are baked now, so that no lobby offers one that cannot be
// played. A bad file in a folder is logged and skipped; a bad default is an error.
[[nodiscard]] Result<match::LobbyOptions> fill_catalog(match::Catalog& catalog,
                                                       const Settings& settings, Fork& fork,
                                                       GroundImages& images);

}  // namespace redoubt::app
