#include "server/match/ballot.hpp"

#include <algorithm>
#include <ranges>

namespace redoubt::match {

std::uint8_t majority_of(std::span<const Seat> seats) {
  return static_cast<std::uint8_t>((std::ranges::count(seats, true, &Seat::connected) / 2) + 1);
}

bool Ballot::is_about(const Vote& vote) const {
  return vote.motion == motion && (motion != wire::Motion::Kick || vote.player == target);
}

Ballot::Outcome Ballot::outcome(std::span<const Seat> seats, Clock::time_point now) const {
  if (motion == wire::Motion::Kick && seats[target].name != target_name) return Outcome::failed;
  const auto voters = std::ranges::count(seats, true, &Seat::connected);
  const auto ayes = std::ranges::count(std::views::values(votes), true);
  const auto noes = std::ssize(votes) - ayes;
  const std::uint8_t needed = majority_of(seats);
  if (ayes >= needed) return Outcome::passed;
  return voters - noes < needed || now >= deadline ? Outcome::failed : Outcome::open;
}

std::string Ballot::purpose() const {
  if (motion == wire::Motion::Kick) return "to kick " + target_name;
  return motion == wire::Motion::Pause ? "to pause" : "to resume";
}

}  // namespace redoubt::match
