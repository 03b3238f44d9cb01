// Runs the server: binds its ports, bakes its map, and serves until a signal stops it.
#pragma once

#include "server/config/settings.hpp"
#include "server/game/registry.hpp"
#include "shared/core/result.hpp"

namespace redoubt::serve {

[[nodiscard]] Result<> serve(const config::Settings& settings, const game::Registry& games);

}  // namespace redoubt::serve
