// Participants taking and leaving seats. Credits, stats and structures follow the participant.
#pragma once

#include <cstddef>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

// Former players' owner ids come after the seat ids, and stay below kNoPlayer.
inline constexpr std::size_t kMaxFormerPlayers = kNoPlayer - kMaxPlayers;
static_assert(game::kMaxParticipants + kMaxPlayers <= kMaxFormerPlayers);

// The parts of the state that a change of seats reads and writes.
struct Seats {
  const Setup& setup;
  const Progress& progress;
  Players& players;
  Structures& structures;
  Bodies& bodies;

  // Someone new gets the starting credits. Someone who has played gets back what they had.
  void join(PlayerId seat, ParticipantId participant) const;
  // Before the start, the player, their structures and their gifts are removed. After it, all are
  // kept, and the player becomes a former one.
  void vacate(PlayerId seat) const;
  // Removes the players who are absent at the start.
  void close_lobby() const;

  // A steady load is played without a start.
  [[nodiscard]] bool in_lobby() const { return progress.phase == Phase::preparing && !setup.load; }
};

// How many sets of starting credits the team has, up to kMaxPlayers: one per seated player, and a
// fraction per former player whose gifts or structures remain.
[[nodiscard]] float starting_credit_shares(const Rules& rules, const Players& players,
                                           const Structures& structures);

}  // namespace redoubt::defense
