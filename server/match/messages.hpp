// The small messages that a match sends besides its Welcome and snapshots.
#pragma once

#include <cstdint>

#include "server/match/room.hpp"

namespace redoubt::match {

// `verdict.sequence` is the client's own number for the command.
[[nodiscard]] SharedMessage make_answer(const game::Verdict& verdict, Tick tick);
[[nodiscard]] SharedMessage make_roster(const Mail::Roster& roster);

// The command's action must be there, and of a known type.
[[nodiscard]] Action action_of(const wire::Command& command);

}  // namespace redoubt::match
