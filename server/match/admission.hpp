// Decides whether a client may join a match, as which participant, and in which seat. Read-only.
#pragma once

#include <bitset>
#include <cstddef>
#include <optional>
#include <string>

#include "server/game/command.hpp"
#include "server/match/roster.hpp"
#include "shared/core/result.hpp"

namespace redoubt::match {

// Applies in public matches to every address but the host's, leaving seats for the host's friends.
[[nodiscard]] constexpr std::size_t seats_per_address(std::size_t seats) { return (seats + 1) / 2; }

struct Rejection {
  wire::Farewell farewell = wire::Farewell::MatchFull;
  std::string message;
};

// A spectator has kNoPlayer and kNobody.
struct Placement {
  PlayerId seat = kNoPlayer;            // its current holder, if any, loses it
  ParticipantId participant = kNobody;  // set for a returning participant
  bool is_own_seat = false;
};

struct AdmissionRules {
  const Roster& roster;
  std::size_t seats = game::kDefaultSeats;
  bool is_over = false;
  // The one address exempt from seats_per_address(). If unset, every address is exempt.
  std::optional<std::string> home_network;
  std::bitset<game::kMaxSeats> expired;  // seats that may go to someone else

  [[nodiscard]] tl::expected<Placement, Rejection> place(const store::Identity& client,
                                                         bool spectator) const;
  [[nodiscard]] bool is_opener(const store::Identity& newcomer) const;
  // Returns an empty seat, or else the one that expired first.
  [[nodiscard]] std::optional<PlayerId> free_seat() const;
};

}  // namespace redoubt::match
