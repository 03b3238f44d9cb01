#include "server/match/ballot.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <string_view>

namespace redoubt::match {
namespace {

std::size_t majority_of(std::size_t count) { return (count / 2) + 1; }

std::size_t count_of(const std::map<PlayerId, bool>& votes, bool yes) {
  return static_cast<std::size_t>(std::ranges::count(std::views::values(votes), yes));
}

}  // namespace

bool Ballot::is_about(const Vote& vote) const {
  const bool same_target =
      vote.player == target_seat && (vote.participant == kNobody || vote.participant == target);
  return vote.motion == motion && (motion != wire::Motion::Kick || same_target);
}

std::size_t Ballot::needed(const Roster& roster) const {
  const std::size_t players = majority_of(roster.connected());
  if (motion != wire::Motion::Kick) return players;
  std::set<std::string_view> addresses;
  std::set<std::string_view> in_favour;
  if (roster.presence.awaited_network) addresses.insert(*roster.presence.awaited_network);
  for (const Participant& each : roster.participants) {
    if (!each.is_seated()) continue;
    // The target's own address counts only if someone else is there.
    if (each.id != target) addresses.insert(each.network);
    const auto vote = votes.find(each.seat);
    if (vote != votes.end() && vote->second && each.id != target) in_favour.insert(each.network);
  }
  const std::size_t wanted = majority_of(addresses.size());
  if (in_favour.size() >= wanted) return players;
  return std::max(players, count_of(votes, true) + wanted - in_favour.size());
}

Ballot::Outcome Ballot::outcome(const Roster& roster, Clock::time_point now) const {
  if (motion == wire::Motion::Kick) {
    const Participant* holder = roster.in_seat(target_seat);
    const bool seat_has_passed = holder != nullptr && holder->id != target;
    if (seat_has_passed || check_kick(roster, target)) return Outcome::failed;
  }
  if (count_of(votes, true) >= needed(roster)) return Outcome::passed;
  const bool is_lost = roster.connected() < needed(roster) + count_of(votes, false);
  return is_lost || now >= deadline ? Outcome::failed : Outcome::open;
}

std::string Ballot::purpose() const {
  if (motion == wire::Motion::Kick) return "to kick " + target_name;
  return motion == wire::Motion::Pause ? "to pause" : "to resume";
}

std::optional<Reply> check_kick(const Roster& roster, ParticipantId target) {
  using wire::Refusal;
  const Participant* who = roster.find(target);
  if (who == nullptr || who->status == Participant::Status::kicked) {
    return Reply{Refusal::NoSuchPlayer, "That player has gone."};
  }
  if (target == roster.presence.host) return Reply{Refusal::NotNow, "The host cannot be kicked."};
  if (target == roster.admission.opener_id) {
    return Reply{Refusal::NotNow, "Whoever opened the match cannot be kicked."};
  }
  if (!roster.rematch_id.empty()) {
    return Reply{Refusal::NotNow, "The rematch is open. Kick them there."};
  }
  return std::nullopt;
}

}  // namespace redoubt::match
