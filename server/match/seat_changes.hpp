// Brings the game's players into line with the roster, and reads the result from the two.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "server/game/game.hpp"
#include "server/match/outcome.hpp"
#include "server/match/roster.hpp"

namespace redoubt::match {

// The game counts those who are here, and once it has started, those who may yet come back. A seat
// that is `also_present` counts as here.
[[nodiscard]] std::vector<game::Command> seat_changes(const game::Game& game, const Roster& roster,
                                                      std::bitset<game::kMaxPlayers> also_present);

// Everyone whom the game has, by id, once the pending changes have been made.
[[nodiscard]] std::vector<Outcome::Player> players_in(const game::Game& game, const Roster& roster,
                                                      std::span<const game::Command> pending = {});
// Those who have something in the world.
[[nodiscard]] std::vector<ParticipantId> owners_in(const game::Game& game, const Roster& roster);

}  // namespace redoubt::match
