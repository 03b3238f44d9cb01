// One vote among the connected players. It is told the time, and never reads a clock.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "server/match/actions.hpp"
#include "server/match/roster.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::match {

inline constexpr std::chrono::seconds kVoteTime{20};

struct Ballot {
  enum class Outcome : std::uint8_t { open, passed, failed };

  wire::Motion motion = wire::Motion::Pause;
  // These three are of a kick.
  ParticipantId target = kNobody;
  PlayerId target_seat = kNoPlayer;
  std::string target_name;
  PlayerId mover = 0;
  std::string mover_name;
  Clock::time_point deadline;
  std::map<PlayerId, bool> votes;  // of connected players only

  [[nodiscard]] bool is_about(const Vote& vote) const;
  // More than half of the players must say yes. To a kick, so must someone at more than half of
  // the addresses that have seats, so that many clients at one address decide nothing alone.
  [[nodiscard]] std::size_t needed(const Roster& roster) const;
  // It fails as soon as it can no longer pass. A kick outlasts its target's leaving, so that
  // leaving is no way round it, but not the seat's passing to someone else.
  [[nodiscard]] Outcome outcome(const Roster& roster, Clock::time_point now) const;
  // "to pause", "to kick Ada"
  [[nodiscard]] std::string purpose() const;
};

// Why no player may kick this one, if that is so.
[[nodiscard]] std::optional<Reply> check_kick(const Roster& roster, ParticipantId target);

}  // namespace redoubt::match
