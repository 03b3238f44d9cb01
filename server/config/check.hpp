// The checks that `redoubt config check` runs on parsed settings.
#pragma once

#include <string>
#include <vector>

#include "server/config/settings.hpp"
#include "server/game/game.hpp"

namespace redoubt::config {

// Whether the default map and rules load. The map is not baked. In a cluster, whose packs it
// does not read, an unknown name is only logged.
[[nodiscard]] Result<> check_content(const Settings& settings, const game::GameType& game);
// Returns warnings for settings that are valid but probably mistakes.
[[nodiscard]] std::vector<Error> find_warnings(const Settings& settings);
// Formats the settings as a config file, noting each value's source. Secrets are omitted.
[[nodiscard]] std::string describe(const Settings& settings);

}  // namespace redoubt::config
