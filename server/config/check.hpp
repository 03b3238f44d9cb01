// What `redoubt config check` finds in settings that have been read.
#pragma once

#include <string>
#include <vector>

#include "server/config/settings.hpp"
#include "server/game/game.hpp"

namespace redoubt::config {

// Whether the default map and rules load. The map is not baked.
[[nodiscard]] Result<> check_content(const Settings& settings, const game::GameType& game);
// Settings that are allowed, but seldom meant.
[[nodiscard]] std::vector<Error> find_doubts(const Settings& settings);
// As a config file, with a comment on where each value was given. Secrets are left out.
[[nodiscard]] std::string describe(const Settings& settings);

}  // namespace redoubt::config
