// Converts tower defense's commands: from the wire, and to and from the engine's.
#pragma once

#include <optional>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/game/command.hpp"
#include "server/games/defense/commands.hpp"

namespace redoubt::defense {

[[nodiscard]] game::Action to_action(const Build& build);
[[nodiscard]] game::Action to_action(Sell sell);
[[nodiscard]] game::Action to_action(Upgrade upgrade);
[[nodiscard]] game::Action to_action(SetPriority set);
[[nodiscard]] game::Action to_action(Give gift);
[[nodiscard]] game::Action to_action(CallWave call);
[[nodiscard]] game::Action to_action(Choose choose);

// These two return nullopt for anything but a valid command of this game.
[[nodiscard]] std::optional<game::Action> read_action(const wire::Command& command);
[[nodiscard]] std::optional<Command> from_engine(const game::Command& command);

// Empty if it has no build.
[[nodiscard]] std::vector<Build> builds_of(const wire::Preview& preview);

}  // namespace redoubt::defense
