// Credits passed between players. Nobody can collect starting credits by taking seat after seat: a
// gift before the start counts only if its giver stays, and a latecomer's are theirs alone.
#pragma once

#include <cstdint>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

// From a seat that can afford it, to a seat that is taken or to a former player.
void give(Players& players, PlayerId from, PlayerId to, std::int32_t credits, bool in_lobby);

// Undoes the lobby's gifts to and from a seat. Whoever cannot repay one has their newest structures
// sold, and then their own gifts undone.
void undo_lobby_gifts(const Rules& rules, Players& players, Structures& structures, PlayerId seat);

}  // namespace redoubt::defense
