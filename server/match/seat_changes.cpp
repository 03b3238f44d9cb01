#include "server/match/seat_changes.hpp"

#include <algorithm>
#include <variant>

#include "server/games/defense/seats.hpp"

namespace redoubt::match {
namespace {

// Game state of versions 1 and 2 names no participants, and nor does a join that a recovery has
// made up for a lost one. The roster then says whose the seat was.
ParticipantId participant_of(const defense::Players& players, PlayerId owner, const Roster& roster) {
  if (!players.has_owner(owner) || players.owner(owner).is_nobody()) return kNobody;
  if (const ParticipantId id = players.owner(owner).holder.id; id != kNobody) return id;
  for (const Participant& each : roster.participants) {
    if (each.seat == owner && each.is_listed() && !players.find(each.id)) return each.id;
  }
  return kNobody;
}

}  // namespace

std::vector<defense::Command> seat_changes(const defense::State& state, const Roster& roster,
                                        std::bitset<defense::kMaxPlayers> also_present) {
  std::vector<defense::Command> commands;
  if (state.progress.over()) return commands;
  const defense::Player nobody;
  for (PlayerId seat = 0; seat < defense::kMaxPlayers; ++seat) {
    const defense::Player& player = state.players.has_owner(seat) ? state.players.seats[seat] : nobody;
    const ParticipantId in_game = participant_of(state.players, seat, roster);
    const Participant* holder = roster.in_seat(seat);
    bool seated = player.seated;
    if (in_game != player.holder.id) {
      commands.push_back({seat, 0, defense::Join{in_game}});
      seated = true;
    }
    if (!player.is_nobody() && (holder == nullptr || holder->id != in_game)) {
      commands.push_back({seat, 0, defense::Vacate{}});
      seated = false;
    }
    if (holder == nullptr) continue;
    const bool present = holder->connected || also_present[seat];
    if (present && !seated) commands.push_back({seat, 0, defense::Join{holder->id}});
    if (!present && seated && state.progress.phase == defense::Phase::preparing) {
      commands.push_back({seat, 0, defense::Leave{holder->id}});
    }
  }
  return commands;
}

defense::BuildState after_seat_changes(const defense::Setup& setup, const defense::State& state,
                                   std::span<const defense::Command> changes) {
  defense::BuildState after(state);
  const defense::Seats seats{setup, after.progress, after.players, after.structures, after.bodies};
  for (const defense::Command& change : changes) {
    if (const auto* join = std::get_if<defense::Join>(&change.action)) {
      seats.join(change.player, join->participant);
    } else if (std::holds_alternative<defense::Vacate>(change.action)) {
      seats.vacate(change.player);
    } else {
      after.players.seats.at(change.player).seated = false;
    }
  }
  return after;
}

std::vector<Outcome::Player> players_in(const defense::Players& players, const Roster& roster) {
  std::vector<Outcome::Player> all;
  for (PlayerId owner = 0; owner < players.end_of_owners(); ++owner) {
    const Participant* who = roster.find(participant_of(players, owner, roster));
    if (who == nullptr) continue;
    const defense::Player& figures = players.owner(owner);
    const bool left = owner >= defense::kMaxPlayers;
    all.push_back(
        {who->id, left ? who->seat : owner, who->name, who->colour, who->account, left, figures});
  }
  std::ranges::sort(all, {}, &Outcome::Player::id);
  return all;
}

std::vector<ParticipantId> builders_in(const defense::State& state, const Roster& roster) {
  std::bitset<kNoPlayer + 1> seen;
  std::vector<ParticipantId> builders;
  for (const defense::Structure& structure : state.structures.list) {
    if (seen[structure.owner]) continue;
    seen.set(structure.owner);
    builders.push_back(participant_of(state.players, structure.owner, roster));
  }
  return builders;
}

}  // namespace redoubt::match
