// How the server's log is written.
#pragma once

#include "server/app/settings.hpp"

namespace redoubt::app {

// Call it before any other thread starts.
void set_up_logging(const Settings& settings);

}  // namespace redoubt::app
