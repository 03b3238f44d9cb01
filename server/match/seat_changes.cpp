#include "server/match/seat_changes.hpp"

#include <algorithm>

namespace redoubt::match {
namespace {

// Game state versions 1 and 2 have no participant ids, nor does a join synthesized by recovery. The
// roster then identifies the seat's holder.
ParticipantId participant_of(const game::Player& player, std::span<const game::Player> all,
                             const Roster& roster) {
  if (player.participant != kNobody || player.seat == kNoPlayer) return player.participant;
  for (const Participant& each : roster.participants) {
    const bool is_in_game = std::ranges::count(all, each.id, &game::Player::participant) > 0;
    if (each.seat == player.seat && each.is_listed() && !is_in_game) return each.id;
  }
  return kNobody;
}

}  // namespace

std::vector<game::Command> seat_changes(const game::Game& game, const Roster& roster,
                                        std::bitset<game::kMaxSeats> also_present) {
  std::vector<game::Command> commands;
  const game::Status status = game.status();
  if (status.is_over()) return commands;
  const std::vector<game::Player> players = game.players();
  for (PlayerId seat = 0; seat < game::kMaxSeats; ++seat) {
    const Participant* holder = roster.in_seat(seat);
    bool joined = false;
    const auto player = std::ranges::find(players, seat, &game::Player::seat);
    if (player != players.end()) {
      const ParticipantId id = participant_of(*player, players, roster);
      if (id != player->participant) commands.push_back({seat, 0, game::Join{id}});
      const bool keeps_seat = holder != nullptr && holder->id == id;
      if (!keeps_seat) commands.push_back({seat, 0, game::Vacate{}});
      joined = keeps_seat && (player->present || id != player->participant);
    }
    if (holder == nullptr) continue;
    const bool present = holder->connected || also_present[seat];
    if (present && !joined) commands.push_back({seat, 0, game::Join{holder->id}});
    if (!present && joined && !status.has_started()) {
      commands.push_back({seat, 0, game::Leave{holder->id}});
    }
  }
  return commands;
}

std::vector<Outcome::Player> players_in(const game::Game& game, const Roster& roster,
                                        std::span<const game::Command> pending) {
  std::vector<game::Player> players = game.players();
  for (game::Player& player : players) player.participant = participant_of(player, players, roster);
  for (const game::Command& change : pending) {
    game::apply_seat_change(players, change, /*has_started=*/true);
  }
  std::vector<Outcome::Player> all;
  for (game::Player& player : players) {
    const Participant* who = roster.find(player.participant);
    if (who == nullptr) continue;
    const bool left = player.seat == kNoPlayer;
    all.push_back({who->id, left ? who->seat : player.seat, who->name, who->colour, who->account,
                   left, std::move(player.stats), who->key_digest});
  }
  std::ranges::sort(all, {}, &Outcome::Player::id);
  return all;
}

std::vector<ParticipantId> owners_in(const game::Game& game, const Roster& roster) {
  const std::vector<game::Player> players = game.players();
  std::vector<ParticipantId> owners;
  for (const game::Player& player : players) {
    if (player.owns_entities) owners.push_back(participant_of(player, players, roster));
  }
  return owners;
}

}  // namespace redoubt::match
