// Brings the game's players into line with the roster, and reads the result from the two.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/build_preview.hpp"
#include "server/match/outcome.hpp"
#include "server/match/roster.hpp"

namespace redoubt::match {

// The game counts those who are here, and once it has started, those who may yet come back. A seat
// that is `also_present` counts as here. The commands have sequence 0.
[[nodiscard]] std::vector<defense::Command> seat_changes(const defense::State& state,
                                                      const Roster& roster,
                                                      std::bitset<defense::kMaxPlayers> also_present);

// As the state will be once a tick has run those commands.
[[nodiscard]] defense::BuildState after_seat_changes(const defense::Setup& setup, const defense::State& state,
                                                 std::span<const defense::Command> changes);

// Everyone whom the game has, by id.
[[nodiscard]] std::vector<Outcome::Player> players_in(const defense::Players& players,
                                                      const Roster& roster);
// Those who have a structure standing.
[[nodiscard]] std::vector<ParticipantId> builders_in(const defense::State& state,
                                                     const Roster& roster);

}  // namespace redoubt::match
