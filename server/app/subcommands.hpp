// The subcommands of `redoubt`. Each has one row in program.cpp.
#pragma once

#include <functional>
#include <string>

#include "server/game/registry.hpp"
#include "shared/core/result.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own name
class App;
}

namespace redoubt::app {

// Runs once the command line has been parsed. An Error is printed, and makes the exit status 1.
using Job = std::function<Result<>()>;

// Adds `--game`, which accepts the name of any of the games.
void declare_game(const game::Registry& games, CLI::App& command, std::string& name);
// Adds `--data-dir`, in which names of maps and rules are looked up.
void declare_data_dir(CLI::App& command, std::string& folder);

// Each of these declares its flags on `command`, and returns the job that reads them.
Job declare_serve(const game::Registry& games, CLI::App& command);
Job declare_config(const game::Registry& games, CLI::App& command);
Job declare_ticket(CLI::App& command);
Job declare_rules(const game::Registry& games, CLI::App& command);
Job declare_bench(CLI::App& command);
Job declare_admin(CLI::App& command);
Job declare_map(const game::Registry& games, CLI::App& command);
Job declare_mode(const game::Registry& games, CLI::App& command);
Job declare_simulate(const game::Registry& games, CLI::App& command);
Job declare_replay(const game::Registry& games, CLI::App& command);
Job declare_texture(CLI::App& command);

}  // namespace redoubt::app
