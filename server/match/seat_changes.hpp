// Syncs the game's players with the roster, and combines the two into the match result.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "server/game/game.hpp"
#include "server/match/outcome.hpp"
#include "server/match/roster.hpp"

namespace redoubt::match {

// The game's players are those connected and, after the start, those who may still return. Seats in
// `also_present` count as connected.
[[nodiscard]] std::vector<game::Command> seat_changes(const game::Game& game, const Roster& roster,
                                                      std::bitset<game::kMaxSeats> also_present);

// Returns all of the game's players, sorted by id, with the pending changes applied.
[[nodiscard]] std::vector<Outcome::Player> players_in(const game::Game& game, const Roster& roster,
                                                      std::span<const game::Command> pending = {});
// Returns the participants who own an entity.
[[nodiscard]] std::vector<ParticipantId> owners_in(const game::Game& game, const Roster& roster);

}  // namespace redoubt::match
