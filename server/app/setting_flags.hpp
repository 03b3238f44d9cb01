// Gives a subcommand the flags of `redoubt serve`. `flags` must outlive the parsing.
#pragma once

#include <string_view>

#include "server/app/subcommands.hpp"
#include "server/config/settings.hpp"

namespace redoubt::app {

void declare_config_flag(CLI::App& command, config::Flags& flags);
// Declares each setting whose key starts with `prefix`.
void declare_settings(CLI::App& command, config::Flags& flags, std::string_view prefix = "");

}  // namespace redoubt::app
