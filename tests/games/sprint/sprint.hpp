// Sprint, a complete game: each player sets the speed of a ball, and the first over the line wins.
#pragma once

#include "server/game/game.hpp"

namespace redoubt::sprint {

[[nodiscard]] const game::GameType& game_type();

}  // namespace redoubt::sprint
