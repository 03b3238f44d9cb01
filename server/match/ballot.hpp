// One vote among the connected players. It is told the time, and never reads a clock.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "server/match/pacer.hpp"
#include "server/match/room.hpp"

namespace redoubt::match {

inline constexpr std::chrono::seconds kVoteTime{20};

struct Ballot {
  enum class Outcome : std::uint8_t { open, passed, failed };

  wire::Motion motion = wire::Motion::Pause;
  PlayerId target = kNoPlayer;  // of a kick
  std::string target_name;
  PlayerId mover = 0;
  std::string mover_name;
  Clock::time_point deadline;
  std::map<PlayerId, bool> votes;  // of connected players only

  [[nodiscard]] bool is_about(const Vote& vote) const;
  // It fails as soon as it can no longer pass. A kick outlasts its target's leaving, so that
  // leaving is no way round it, but not the seat's passing to someone else.
  [[nodiscard]] Outcome outcome(std::span<const Seat> seats, Clock::time_point now) const;
  // "to pause", "to kick Ada"
  [[nodiscard]] std::string purpose() const;
};

// More than half of the connected players.
[[nodiscard]] std::uint8_t majority_of(std::span<const Seat> seats);

}  // namespace redoubt::match
