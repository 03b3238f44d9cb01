// Decides whether a command is allowed, and if so carries it out.
#pragma once

#include <span>

#include "server/games/defense/caches.hpp"
#include "server/games/defense/commands.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/setup.hpp"

namespace redoubt::defense {

// All that a command can change.
struct CommandContext {
  const Setup& setup;
  Progress& progress;
  Players& players;
  Structures& structures;
  Bodies& bodies;
  Ids& ids;
  Lanes& lanes;
  std::span<Choice> choices;
  StructureChanges* changes = nullptr;  // null in a preview
  bool wave_overdue = false;            // affects only sales
};

[[nodiscard]] CommandResult apply_command(const CommandContext& context, const Command& command);

[[nodiscard]] Lanes make_lanes(const Setup& setup);

}  // namespace redoubt::defense
