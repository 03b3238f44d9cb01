# The games of `redoubt`. Each has a folder and a module of that name, which defines
# `const game::GameType& redoubt::<name>::game_type()`.
set(games defense rally)

foreach(game IN LISTS games)
  add_subdirectory(${game})
  string(APPEND declarations "namespace ${game} { const game::GameType& game_type(); }\n")
  string(APPEND entries "&${game}::game_type(), ")
endforeach()

file(CONFIGURE OUTPUT games.cpp @ONLY CONTENT [[
// Written by server/games/CMakeLists.txt.
#include "server/games/games.hpp"

namespace redoubt {
@declarations@
std::vector<const game::GameType*> bundled_games() { return {@entries@}; }
}  // namespace redoubt
]])
list(TRANSFORM games PREPEND Redoubt::)
redoubt_module(games SOURCES "${CMAKE_CURRENT_BINARY_DIR}/games.cpp" PRIVATE ${games})
