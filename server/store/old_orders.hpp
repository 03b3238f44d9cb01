// Migrates the commands in journals before version 3 and replays before version 2. Tower defense
// was the only game then, and its commands were fields of the Order.
#pragma once

#include <optional>

#include "protocol/storage_generated.h"
#include "server/game/command.hpp"

namespace redoubt::store {

// Returns nullopt if the verb is not one of the old game's verbs.
[[nodiscard]] std::optional<game::Action> migrate_order(const stored::Order& order);

}  // namespace redoubt::store
