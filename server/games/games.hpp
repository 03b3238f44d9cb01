// The games that are registered in this folder's CMakeLists.txt.
#pragma once

#include <vector>

namespace redoubt {

namespace game {
class GameType;
}

[[nodiscard]] std::vector<const game::GameType*> bundled_games();

}  // namespace redoubt
