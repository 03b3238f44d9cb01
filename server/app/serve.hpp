// Runs the server: binds its ports, bakes its map, and serves until a signal stops it.
#pragma once

#include "server/app/settings.hpp"
#include "shared/core/result.hpp"

namespace redoubt::app {

[[nodiscard]] Result<> serve(const Settings& settings);

}  // namespace redoubt::app
