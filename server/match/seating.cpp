#include "server/match/seating.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/match/names.hpp"
#include "shared/core/check.hpp"

namespace redoubt::match {

Seating::Seating(const store::RosterState& roster_state, std::size_t seats, bool is_private)
    : roster_{.admission = roster_state.admission, .rematch_id = roster_state.rematch_id},
      seats_(seats),
      is_private_(is_private),
      opener_network_(roster_state.opener) {
  for (const store::Participant& each : roster_state.participants) {
    roster_.participants.push_back({each});
  }
  update_presence();
}

bool Seating::note_time(Clock::time_point now, bool kept) {
  now_ = now;
  kept_ = kept;
  if (kept) last_kept_ = now;
  for (Participant& each : roster_.participants) {
    auto& since = each.connected ? each.idle_since : each.away_since;
    since = since.value_or(now);
  }
  const Presence before = roster_.presence;
  const bool released = roster_.connected() > 0 && release_lobby_seats();
  update_presence();
  return released || roster_.presence != before;
}

AdmissionRules Seating::rules() const {
  AdmissionRules rules{roster_, seats_, state_ == MatchState::ended, home_network()};
  for (const Participant& each : roster_.participants) {
    if (is_expired(each)) rules.expired.set(each.seat);
  }
  return rules;
}

const Participant* Seating::seat(const store::Identity& client, const Placement& placement) {
  if (Participant* known = roster_.find(placement.participant)) {
    const Clock::time_point paid_by = std::max(known->reconnect_limit_at, now_) + kReturnPeriod;
    if (paid_by > now_ + (kReturnBurst * kReturnPeriod)) return nullptr;
    known->reconnect_limit_at = paid_by;
  }
  Participant& who =
      placement.participant != kNobody ? at(placement.participant) : add_participant(client);
  const ParticipantId id = who.id;
  who.token_digest = client.token_digest;
  who.network = client.network;
  if (!client.key_digest.empty()) who.key_digest = client.key_digest;
  who.connected = true;
  who.away_since = who.idle_since = std::nullopt;

  const bool takes_seat = !who.is_seated();
  if (takes_seat) {
    if (const Participant* holder = roster_.in_seat(placement.seat)) {
      at(holder->id).unseat(Participant::Status::left);
    }
    who.status = Participant::Status::seated;
    who.seat = placement.seat;
  }
  release_lobby_seats();
  if (takes_seat) {
    Participant& seated = at(id);
    const bool keeps_name = seated.has_played || seated.name_is_fixed || client.name.empty();
    const std::string& wish = keeps_name ? seated.name : client.name;
    seated.name = free_name(wish.empty() ? fmt::format("Player {}", seated.seat + 1) : wish, id);
    seated.has_played = seated.has_played || has_begun_;
    const std::uint8_t colour = std::exchange(seated.colour, kAnyColour);
    assign_colour(seated, colour);
  }
  forget_unlisted();
  update_presence();
  return &at(id);
}

void Seating::disconnect(ParticipantId id) {
  at(id).connected = at(id).ready = false;
  update_presence();
}

Reply Seating::set_profile(ParticipantId id, const Profile& profile) {
  using wire::Refusal;
  Participant& who = at(id);
  const std::string name = profile.name.empty() ? who.name : clean_name(profile.name);
  if (name != who.name) {
    if (who.name_is_fixed) return {Refusal::BadText, "Your name comes from your ticket."};
    if (name.empty()) return {Refusal::BadText, "That name has no visible character."};
    const bool is_banned = find_ban(roster_.admission.bans, {name_identifier(name)}) != nullptr;
    if (is_banned || is_taken(name_key(name), id)) return {Refusal::BadText, "That name is taken."};
    who.name = name;
  }
  assign_colour(who, profile.colour);
  return {};
}

void Seating::set_owners(std::span<const ParticipantId> owners) {
  for (Participant& each : roster_.participants) {
    each.owns_entities = std::ranges::count(owners, each.id) > 0;
  }
}

void Seating::forget_entities(ParticipantId id) {
  if (Participant* owner = roster_.find(id)) owner->owns_entities = false;
}

bool Seating::begin_play(std::span<const ParticipantId> players) {
  has_begun_ = true;
  bool changed = false;
  for (Participant& each : roster_.participants) {
    if (each.has_played) continue;
    each.has_played = each.connected || std::ranges::count(players, each.id) > 0;
    changed = changed || each.is_listed();
    if (each.is_seated() && !each.has_played) each.unseat(Participant::Status::left);
  }
  forget_unlisted();
  update_presence();
  return changed;
}

void Seating::kick(ParticipantId id, const Kick& kick, const std::string& joined_name) {
  const store::Identity who = at(id);
  at(id).unseat(Participant::Status::kicked);
  update_presence();
  ban(who, kick, joined_name);
}

void Seating::ban(const store::Identity& who, const Kick& kick, const std::string& joined_name) {
  const auto spares_address = [&](const Participant& each) {
    const bool leads =
        each.id == roster_.presence.host ||
        (each.id == roster_.admission.opener_id && each.status != Participant::Status::kicked);
    return (leads || (each.connected && !kick.by_the_host)) && each.network == who.network;
  };
  store::Identity banned = who;
  if (std::ranges::any_of(roster_.participants, spares_address)) banned.network.clear();
  store::MatchBan ban{identifiers_of(banned), kick.farewell, kick.message};

  // Otherwise they could stockpile tokens by joining and leaving before the kick.
  for (Participant& each : roster_.participants) {
    const bool is_opener = each.id == roster_.admission.opener_id;
    if (each.status == Participant::Status::left && !is_opener &&
        has_any_identifier(ban, identifiers_of(each))) {
      each.unseat(Participant::Status::kicked);
    }
  }
  for (const std::string& name : {who.name, joined_name}) {
    // A spectator or an impostor may have joined under the name of a remaining player.
    const auto has_name = [&](const Participant& each) {
      return each.is_seated() && name_key(each.name) == name_key(name);
    };
    if (name.empty() || std::ranges::any_of(roster_.participants, has_name)) continue;
    if (!has_any_identifier(ban, {name_identifier(name)}))
      ban.identifiers.push_back(name_identifier(name));
  }
  add_ban(std::move(ban));
  forget_unlisted();
}

std::string Seating::free_name(const std::string& wish, ParticipantId asker) const {
  std::vector<std::string> taken;
  for (const Participant& each : roster_.participants) {
    if (each.is_listed() && each.id != asker) taken.push_back(name_key(each.name));
  }
  return unique_name(wish, [&](const auto& key) { return std::ranges::count(taken, key) > 0; });
}

bool Seating::is_reserved() const {
  const auto wants_a_seat = [&](const Participant& each) {
    return each.status == Participant::Status::invited ? time_away(each) < kSeatReserve
                                                       : each.is_seated() && !is_expired(each);
  };
  return std::cmp_greater_equal(std::ranges::count_if(roster_.participants, wants_a_seat), seats_);
}

store::RosterState Seating::rematch_roster() const {
  store::RosterState roster_state{.admission = roster_.admission};
  for (const Participant& each : roster_.participants) {
    if (!each.is_seated()) continue;
    roster_state.participants.push_back({each, each.id, Participant::Status::invited});
  }
  return roster_state;
}

Participant& Seating::at(ParticipantId id) {
  Participant* found = roster_.find(id);
  REDOUBT_CHECK(found != nullptr);
  return *found;
}

bool Seating::is_taken(const std::string& key, ParticipantId asker) const {
  return std::ranges::any_of(roster_.participants, [&](const Participant& each) {
    return each.is_listed() && each.id != asker && name_key(each.name) == key;
  });
}

Clock::duration Seating::time_away(const Participant& participant) const {
  return now_ - participant.away_since.value_or(now_);
}

bool Seating::is_expired(const Participant& participant) const {
  const bool is_brief = state_ == MatchState::lobby && !participant.owns_entities;
  const Clock::duration reserve = is_brief ? kReturnGrace : kSeatReserve;
  return participant.is_seated() && time_away(participant) >= reserve &&
         last_kept_ <= now_ - reserve;
}

std::optional<std::string> Seating::awaited_network() const {
  const store::Admission& admission = roster_.admission;
  const Participant* opener = roster_.find(admission.opener_id);
  if (opener == nullptr) {
    // A browser that opened a match is about to join it, even if someone else arrives first.
    const bool is_coming =
        admission.opener_identifier.starts_with("key ") && !opener_network_.empty();
    return is_coming ? std::optional(opener_network_) : std::nullopt;
  }
  const bool may_return = !opener->connected && opener->status != Participant::Status::kicked &&
                          time_away(*opener) < kSeatReserve;
  return may_return ? std::optional(opener->network) : std::nullopt;
}

// While the opener is expected, their address is the exempt one, so that a stranger who is only
// acting host cannot fill the match.
std::optional<std::string> Seating::home_network() const {
  if (is_private_) return std::nullopt;
  if (roster_.presence.awaited_network) return roster_.presence.awaited_network;
  const Participant* host = roster_.host();
  return host != nullptr ? std::optional(host->network) : std::nullopt;
}

Participant& Seating::add_participant(const store::Identity& newcomer) {
  store::Admission& admission = roster_.admission;
  const ParticipantId id = ++admission.last_id;
  if (rules().is_opener(newcomer)) admission.opener_id = id;
  return roster_.participants.emplace_back(Participant{{newcomer, id, Participant::Status::left}});
}

// Prefers `wish` if it is free, then the participant's current colour, then the first free one.
void Seating::assign_colour(Participant& participant, std::uint8_t wish) {
  const auto is_free = [&](std::uint8_t colour) {
    return std::ranges::none_of(roster_.participants, [&](const Participant& each) {
      return each.is_seated() && each.colour == colour;
    });
  };
  if (wish < std::max(kLeastColours, seats_) && is_free(wish)) participant.colour = wish;
  for (std::uint8_t colour = 0; participant.colour == kAnyColour; ++colour) {
    if (is_free(colour)) participant.colour = colour;
  }
}

// Called only while a client is connected, so a lone player keeps their seat during a break.
bool Seating::release_lobby_seats() {
  if (state_ != MatchState::lobby) return false;
  bool released = false;
  for (Participant& each : roster_.participants) {
    if (!is_expired(each)) continue;
    each.unseat(Participant::Status::left);
    released = true;
  }
  if (released) forget_unlisted();
  return released;
}

void Seating::forget_unlisted() {
  const auto is_forgettable = [&](const Participant& each) {
    return !each.is_listed() && each.status != Participant::Status::invited &&
           each.id != roster_.admission.opener_id;
  };
  std::vector<Participant>& all = roster_.participants;
  while (std::cmp_greater(std::ranges::count_if(all, is_forgettable), kMaxUnlisted)) {
    all.erase(std::ranges::find_if(all, is_forgettable));
  }
}

// The host is the opener, or else the earliest joiner, among players connected or only just gone.
void Seating::update_presence() {
  const Participant* host = nullptr;
  bool awaits_return = false;
  const bool others_are_returning = !kept_ && last_kept_ > now_ - kReturnGrace;
  for (const Participant& each : roster_.participants) {
    if (!each.is_seated()) continue;
    const bool is_recent = time_away(each) < kReturnGrace;
    awaits_return = awaits_return || (!each.connected && (is_recent || others_are_returning));
    if (!is_recent) continue;
    if (host == nullptr || each.id == roster_.admission.opener_id) host = &each;
  }
  const bool in_lobby = state_ == MatchState::lobby;
  roster_.presence = {
      host != nullptr ? host->id : kNobody,
      in_lobby && host != nullptr && now_ - host->idle_since.value_or(now_) >= kHostIdleTime,
      in_lobby && awaits_return, awaited_network()};
}

}  // namespace redoubt::match
