// The maps and rules that are built into the program.
#pragma once

#include "server/game/registry.hpp"
#include "server/host/offer.hpp"

namespace redoubt::reload {

// Each map is read now for its preview, and read again and baked on first use.
[[nodiscard]] Result<host::Offer> bundled_offer(const game::Registry& games, Fork& fork);

}  // namespace redoubt::reload
