// A vote among the connected players. The caller supplies the time.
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
  // These three are set only for a kick.
  ParticipantId target = kNobody;
  PlayerId target_seat = kNoPlayer;
  std::string target_name;
  PlayerId mover = 0;
  std::string mover_name;
  Clock::time_point deadline;
  std::map<PlayerId, bool> votes;  // of connected players only

  [[nodiscard]] bool is_about(const Vote& vote) const;
  // More than half of the players must vote yes. A kick also needs a yes from more than half of the
  // seated addresses, so that many clients at one address cannot decide it alone.
  [[nodiscard]] std::size_t needed(const Roster& roster) const;
  // A vote fails as soon as it can no longer pass. A kick vote continues if its target leaves, so
  // leaving does not evade it, but ends if the seat goes to someone else.
  [[nodiscard]] Outcome outcome(const Roster& roster, Clock::time_point now) const;
  // "to pause", "to kick Ada"
  [[nodiscard]] std::string purpose() const;
};

// Returns a refusal if players may not kick the target.
[[nodiscard]] std::optional<Reply> check_kick(const Roster& roster, ParticipantId target);

}  // namespace redoubt::match
