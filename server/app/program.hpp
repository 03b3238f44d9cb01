// The `redoubt` program: parses the command line, and runs one subcommand.
#pragma once

#include <vector>

#include "server/games/games.hpp"

namespace redoubt::app {

// Returns the exit status. A program with games of its own calls this from its main().
[[nodiscard]] int run(int argc, char** argv, std::vector<const game::GameType*> games);

}  // namespace redoubt::app
