// Participants taking seats and giving them up. Credits, figures and structures follow the person.
#pragma once

#include <cstddef>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

// Their numbers as owners follow those of the seats, and stop short of kNoPlayer.
inline constexpr std::size_t kMaxFormerPlayers = kNoPlayer - kMaxPlayers;
static_assert(game::kMaxWhoHavePlayed + kMaxPlayers <= kMaxFormerPlayers);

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
  // Those who are not there at the start have not played.
  void close_lobby() const;

  // A steady load is played without a start.
  [[nodiscard]] bool in_lobby() const { return progress.phase == Phase::preparing && !setup.load; }
};

// How many players' starting credits the team has the use of, up to kMaxPlayers: one for each who
// is seated, and a share for each former player whose gifts or structures remain.
[[nodiscard]] float purses_in_play(const Rules& rules, const Players& players,
                                   const Structures& structures);

}  // namespace redoubt::defense
