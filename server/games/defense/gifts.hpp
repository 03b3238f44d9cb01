// Credit transfers between players. To stop starting credits being farmed by taking seat after
// seat, a lobby gift stands only if its giver stays, and a late joiner cannot give theirs away.
#pragma once

#include <cstdint>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

// `from` must be able to afford it. `to` is an occupied seat or a former player.
void give(Players& players, PlayerId from, PlayerId to, std::int32_t credits, bool in_lobby);

// Undoes the lobby's gifts to and from a seat. Whoever cannot repay one has their newest structures
// sold, and then their own gifts undone.
void undo_lobby_gifts(const Rules& rules, Players& players, Structures& structures, PlayerId seat);

}  // namespace redoubt::defense
