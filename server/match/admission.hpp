// Decides whether a client may come into a match, as whom, and in which seat. It changes nothing.
#pragma once

#include <bitset>
#include <cstddef>
#include <optional>
#include <string>

#include "server/game/command.hpp"
#include "server/match/roster.hpp"
#include "shared/core/result.hpp"

namespace redoubt::match {

// In a public match, of any address but the host's. So there is room for the host's friends.
inline constexpr std::size_t kMaxSeatsPerAddress = game::kMaxPlayers / 2;

struct Rejection {
  wire::Farewell farewell = wire::Farewell::MatchFull;
  std::string message;
};

// Both are none for a spectator.
struct Placement {
  PlayerId seat = kNoPlayer;            // if someone else has it, they lose it
  ParticipantId participant = kNobody;  // if they have been here before
  bool is_own_seat = false;
};

struct AdmissionRules {
  const Roster& roster;
  bool is_over = false;
  // The one address that may have any number of seats. If there is none, every address may.
  std::optional<std::string> home_network;
  std::bitset<game::kMaxPlayers> expired;  // seats that may go to someone else

  [[nodiscard]] tl::expected<Placement, Rejection> place(const store::Identity& client,
                                                         bool spectator) const;
  [[nodiscard]] bool is_opener(const store::Identity& newcomer) const;
  // An empty one, or else the one that has been expired longest.
  [[nodiscard]] std::optional<PlayerId> free_seat() const;
};

}  // namespace redoubt::match
