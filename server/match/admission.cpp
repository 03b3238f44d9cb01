#include "server/match/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/match/match_bans.hpp"

namespace redoubt::match {
namespace {

using wire::Farewell;
using Status = Participant::Status;

tl::unexpected<Rejection> reject(Farewell farewell, std::string message) {
  return tl::unexpected<Rejection>({farewell, std::move(message)});
}

// Compares digests, so timing reveals nothing about any token.
const Participant* holder_of_token(const Roster& roster, const store::Identity& client) {
  const auto found =
      std::ranges::find(roster.participants, client.token_digest, &Participant::token_digest);
  return found == roster.participants.end() ? nullptr : &*found;
}

// Finds a disconnected participant with the client's account or, among guests, its key. A connected
// player is never matched, so a second tab is a second player. Nor is a client with no key, which
// may be one of many that a program runs under one account.
const Participant* same_person(const Roster& roster, const store::Identity& client) {
  if (client.key_digest.empty()) return nullptr;
  const Participant* best = nullptr;
  for (const Participant& each : roster.participants) {
    const bool is_same = each.account == client.account &&
                         (!client.account.empty() || each.key_digest == client.key_digest);
    if (!is_same || each.connected || each.status == Status::kicked) continue;
    if (best == nullptr || (each.is_seated() && !best->is_seated())) best = &each;
  }
  return best;
}

const store::MatchBan* ban_on_person(const Roster& roster, store::Identity client) {
  client.network.clear();
  return find_ban(roster.admission.bans, identifiers_of(client));
}

std::optional<Rejection> check_bans(const Roster& roster, const store::Identity& client) {
  const std::vector<store::MatchBan>& bans = roster.admission.bans;
  // Only the kicked person sees the reason, not others at the same address.
  if (const store::MatchBan* ban = ban_on_person(roster, client)) {
    return Rejection{ban->farewell, ban->message};
  }
  if (find_ban(bans, identifiers_of(client)) != nullptr) {
    return Rejection{Farewell::Kicked, "Someone at your address was kicked from this match."};
  }
  if (!client.name.empty() && find_ban(bans, {name_identifier(client.name)}) != nullptr) {
    return Rejection{Farewell::Kicked, "Someone of that name was kicked from this match."};
  }
  return std::nullopt;
}

bool takes_too_many_seats(const AdmissionRules& rules, const std::string& network) {
  if (rules.home_network.value_or(network) == network) return false;
  const Roster& roster = rules.roster;
  const auto seats = std::ranges::count_if(roster.participants, [&](const Participant& each) {
    return each.is_seated() && each.network == network;
  });
  return std::cmp_greater_equal(seats, seats_per_address(rules.seats));
}

// Finds a seat for a client that has none. `known` may be null.
tl::expected<Placement, Rejection> find_seat(const AdmissionRules& rules,
                                             const store::Identity& client,
                                             const Participant* known) {
  const Roster& roster = rules.roster;
  const bool is_opener =
      known != nullptr ? known->id == roster.admission.opener_id : rules.is_opener(client);
  if (roster.admission.locked && known == nullptr && !is_opener) {
    return reject(Farewell::Locked, "The host has locked that match.");
  }
  const std::optional<PlayerId> seat = rules.free_seat();
  if (!seat) {
    return reject(Farewell::MatchFull,
                  fmt::format("All {} seats of that match are taken.", rules.seats));
  }
  const bool is_invited = is_opener || (known != nullptr && known->status == Status::invited);
  if (!is_invited && takes_too_many_seats(rules, client.network)) {
    return reject(Farewell::MatchFull,
                  fmt::format("Your address has {} seats of that match, which is all that a public "
                              "match allows. A private one has no such limit.",
                              seats_per_address(rules.seats)));
  }
  const auto played = std::ranges::count(roster.participants, true, &Participant::has_played);
  if ((known == nullptr || !known->has_played) &&
      std::cmp_greater_equal(played, game::kMaxParticipants)) {
    return reject(Farewell::MatchFull, fmt::format("That match has had its limit of {} players.",
                                                   game::kMaxParticipants));
  }
  return Placement{*seat, known != nullptr ? known->id : kNobody};
}

}  // namespace

tl::expected<Placement, Rejection> AdmissionRules::place(const store::Identity& client,
                                                         bool spectator) const {
  const Participant* known = nullptr;
  if (!client.token_digest.empty()) {
    known = holder_of_token(roster, client);
    if (known == nullptr) {
      const store::MatchBan* ban =
          find_ban(roster.admission.bans, identifiers_of({.token_digest = client.token_digest}));
      return ban != nullptr
                 ? reject(ban->farewell, ban->message)
                 : reject(Farewell::BadToken, "That token is for no seat of this match.");
    }
  } else if (!spectator && ban_on_person(roster, client) == nullptr) {
    known = same_person(roster, client);
  }
  if (known != nullptr && known->is_seated()) return Placement{known->seat, known->id, true};
  if (known == nullptr) {
    if (const auto barred = check_bans(roster, client)) return tl::unexpected(*barred);
  }
  if (spectator || is_over) return Placement{};
  return find_seat(*this, client, known);
}

bool AdmissionRules::is_opener(const store::Identity& newcomer) const {
  const store::Admission& admission = roster.admission;
  return admission.opener_id == kNobody &&
         (admission.opener_identifier.empty() ||
          std::ranges::count(identifiers_of(newcomer), admission.opener_identifier) > 0);
}

std::optional<PlayerId> AdmissionRules::free_seat() const {
  const Participant* longest_away = nullptr;
  for (PlayerId seat = 0; seat < static_cast<PlayerId>(seats); ++seat) {
    const Participant* holder = roster.in_seat(seat);
    if (holder == nullptr) return seat;
    if (!expired[seat]) continue;
    if (longest_away == nullptr || holder->away_since < longest_away->away_since) {
      longest_away = holder;
    }
  }
  return longest_away != nullptr ? std::optional(longest_away->seat) : std::nullopt;
}

}  // namespace redoubt::match
