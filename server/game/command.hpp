// The commands that go into a tick. Nothing else changes a match, so they are all that is
// journalled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "shared/core/ids.hpp"

namespace redoubt::game {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline constexpr std::size_t kDefaultSeats = 8;
inline constexpr std::size_t kMaxSeats = 16;
// Of an Action's data. Every action is stored, so this bounds what a client can write to the disk.
inline constexpr std::size_t kMaxActionBytes = 256;
inline constexpr std::size_t kMaxInputBytes = 32;
// Limit over a whole match. All stay in the roster, which is journalled in full on each change.
inline constexpr std::size_t kMaxParticipants = 64;

// A person who has a seat in a match, or had one. Ids start at 1, and a match never reuses one.
using ParticipantId = std::uint32_t;
inline constexpr ParticipantId kNobody = 0;

// The engine issues the next five in every game. kNobody means whoever has the seat.

// The participant takes the seat, or is connected to it again.
struct Join {
  ParticipantId participant = kNobody;
};
// Before the start: the player has disconnected, and may come back.
struct Leave {
  ParticipantId participant = kNobody;
};
// The player loses the seat, so that someone else can have it.
struct Vacate {};
// Ends the preparation and starts the clock.
struct Start {};
// An operator's remedy for griefing: removes whatever the participant has placed in the world.
struct Retract {
  ParticipantId participant = kNobody;
};

// A command in the game's own encoding. It is stored, so later releases must still read it.
struct Action {
  Bytes data;
  // Ids the action refers to, kept outside `data` so that an inexact recovery can remap them.
  EntityId entity = kNoEntity;
  PlayerId other_seat = kNoPlayer;
};

// The seat's controls, which hold until its next Input. The engine issues one only when they
// change. The data is empty once the player has let go of them, and otherwise the client's,
// unchecked.
struct Input {
  Bytes data;
};

struct Command {
  PlayerId player = 0;
  std::uint32_t sequence = 0;  // unique in its tick; 0 if the engine issued it
  std::variant<Join, Leave, Vacate, Start, Retract, Action, Input> action;

  // The bytes of an Action or an Input, or else null.
  [[nodiscard]] const Bytes* payload() const {
    if (const auto* input = std::get_if<Input>(&action)) return &input->data;
    const auto* own = std::get_if<Action>(&action);
    return own != nullptr ? &own->data : nullptr;
  }
};

// The usual handling of Join, Leave, Vacate and Start, for a list of any struct that has the
// members `participant`, `seat` and `present`. A player who loses a seat during play stays in the
// list with kNoPlayer, and so in the result.
template <class Player>
void apply_seat_change(std::vector<Player>& players, const Command& command, bool has_started) {
  const auto holder = std::ranges::find(players, command.player, &Player::seat);
  if (const auto* join = std::get_if<Join>(&command.action)) {
    // After lost journal entries, a Join may name nobody, or come with no Vacate before it.
    const bool is_holder = holder != players.end() &&
                           (join->participant == kNobody || holder->participant == kNobody ||
                            holder->participant == join->participant);
    if (is_holder) {
      holder->participant = std::max(holder->participant, join->participant);
      holder->present = true;
      return;
    }
    apply_seat_change(players, {command.player, 0, Vacate{}}, has_started);
    auto player = std::ranges::find(players, join->participant, &Player::participant);
    if (player == players.end() || join->participant == kNobody) {
      player = players.insert(players.end(), {.participant = join->participant});
    }
    player->seat = command.player;
    player->present = true;
  } else if (std::holds_alternative<Start>(command.action) && !has_started) {
    std::erase_if(players, [](const Player& player) { return !player.present; });
  } else if (std::holds_alternative<Leave>(command.action) && holder != players.end()) {
    holder->present = false;
  } else if (std::holds_alternative<Vacate>(command.action) && holder != players.end()) {
    holder->seat = kNoPlayer;
    holder->present = false;
    if (!has_started) players.erase(holder);
  }
}

}  // namespace redoubt::game
