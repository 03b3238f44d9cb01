// How the server's log is written.
#pragma once

#include <string>

#include "server/config/settings.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::serve {

// Each gives one line, with its ending, whatever bytes the message holds.
[[nodiscard]] std::string text_line(const log::Entry& entry);
[[nodiscard]] std::string json_line(const log::Entry& entry);

// Call it before any other thread starts.
void set_up_logging(const config::Settings& settings);

}  // namespace redoubt::serve
