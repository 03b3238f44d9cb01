// Rally: cars race over open ground for flags. See docs/rally.md.
#pragma once

#include "server/game/game.hpp"

namespace redoubt::rally {

[[nodiscard]] const game::GameType& game_type();

}  // namespace redoubt::rally
