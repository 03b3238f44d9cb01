#include "server/match/room.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "server/match/ballot.hpp"
#include "server/match/names.hpp"
#include "shared/core/secret.hpp"

namespace redoubt::match {
namespace {

using wire::Farewell;

constexpr std::size_t kMaxWaitingAnnouncements = 16;

store::Identity identity_of(const Visitor& visitor) {
  const auto digest = [](const std::string& secret) {
    return secret.empty() ? "" : digest_of(secret);
  };
  return {clean_name(visitor.name),   visitor.colour,  digest(visitor.token),
          digest(visitor.client_key), visitor.account, visitor.network,
          visitor.name_is_fixed};
}

store::Company opened_by(store::Company company, const std::string& network) {
  company.opener = network;
  return company;
}

}  // namespace

std::string_view name_of(Stage stage) {
  static constexpr std::array kNames{"lobby", "running", "paused", "ended"};
  return kNames.at(static_cast<std::size_t>(stage));
}

Room::Room(Plan plan, store::Company company, VisitorId last_visitor)
    : plan_(std::move(plan)),
      seating_(opened_by(std::move(company), plan_.opener), plan_.is_private),
      last_id_(last_visitor),
      was_joined_(std::ranges::any_of(seating_.roster().participants, &Participant::is_seated)) {}

Summary Room::summary() const {
  const std::scoped_lock lock(mutex_);
  const Roster& roster = seating_.roster();
  Summary summary{plan_,
                  standing_,
                  roster.connected(),
                  spectators(),
                  roster.admission.locked,
                  seating_.is_spoken_for(),
                  was_joined_};
  if (was_joined_ && members_.empty()) summary.empty_for = now_ - empty_since_.value_or(now_);
  return summary;
}

bool Room::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

bool Room::was_abandoned() const {
  const std::scoped_lock lock(mutex_);
  return abandoned_;
}

tl::expected<Placement, Rejection> Room::place(const Visitor& visitor) const {
  const store::Identity identity = identity_of(visitor);
  const std::scoped_lock lock(mutex_);
  return seating_.rules().place(identity, visitor.spectator);
}

std::string Room::rematch_id() const {
  const std::scoped_lock lock(mutex_);
  return seating_.roster().rematch_id;
}

Roster Room::roster() const {
  const std::scoped_lock lock(mutex_);
  return make_roster();
}

std::vector<Attendance> Room::attendance() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Attendance> all;
  all.reserve(members_.size());
  for (const auto& [id, member] : members_) {
    const Participant* player = seating_.roster().find(member.participant);
    const store::Identity& who = player != nullptr ? *player : member.as_they_came;
    all.push_back(
        {id, member.participant, who.name, who.network, who.account, member.link->round_trip()});
  }
  return all;
}

std::optional<VisitorId> Room::enter(Visitor visitor) {
  store::Identity identity = identity_of(visitor);
  const std::scoped_lock lock(mutex_);
  const auto turn_away = [&](Farewell reason, std::string_view why) {
    visitor.link->dismiss(reason, why);
    return std::nullopt;
  };
  if (closed_) return turn_away(Farewell::MatchClosed, "That match has been closed.");
  const auto placement = seating_.rules().place(identity, visitor.spectator);
  if (!placement) return turn_away(placement.error().farewell, placement.error().message);
  const bool watches = placement->seat == kNoPlayer;
  // Those who have left count until the tick has seen them out, which bounds the mail.
  if ((watches ? spectators() : 0) + mail_.departures.size() >= kMaxSpectators) {
    return turn_away(Farewell::MatchFull, "That match has all the visitors it can take.");
  }

  ParticipantId participant = kNobody;
  if (watches) {
    visitor.token = identity.token_digest = "";
    if (!identity.name.empty()) identity.name = seating_.free_name(identity.name, kNobody);
    visitor.name = identity.name;
  } else {
    if (visitor.token.empty()) visitor.token = make_token();
    identity.token_digest = digest_of(visitor.token);
    const Participant* seated = seating_.seat(identity, *placement);
    if (seated == nullptr) {
      return turn_away(Farewell::TooMany, "You are reconnecting too often. Wait a moment.");
    }
    participant = seated->id;
    if (const auto old = connection_of(participant); old != members_.end()) {
      old->second.link->dismiss(Farewell::Replaced, "You joined again from somewhere else.");
      see_out(old);
    }
  }
  const VisitorId id = ++last_id_;
  was_joined_ = true;
  empty_since_.reset();
  members_[id] = {visitor.link, placement->seat, participant, std::move(identity)};
  mail_.arrivals.push_back({id, placement->seat, participant, std::move(visitor)});
  return id;
}

bool Room::has_seat(VisitorId id) const {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  return member != members_.end() && member->second.participant != kNobody;
}

void Room::leave(VisitorId id) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return;
  if (member->second.participant != kNobody) seating_.disconnect(member->second.participant);
  see_out(member);
}

void Room::look(VisitorId id, stream::View view) {
  const std::scoped_lock lock(mutex_);
  if (hear_from(id) != nullptr) mail_.views[id] = view;
}

void Room::preview(VisitorId id, const Preview& preview) {
  const std::scoped_lock lock(mutex_);
  if (hear_from(id) != nullptr) mail_.previews[id] = preview;
}

void Room::inspect(VisitorId id, bool on) {
  const std::scoped_lock lock(mutex_);
  if (hear_from(id) != nullptr) mail_.inspections[id] = on;
}

store::Company Room::name_rematch(std::string id) {
  const std::scoped_lock lock(mutex_);
  seating_.set_rematch(std::move(id));
  roster_changed_ = true;
  return seating_.rematch_company();
}

bool Room::post(VisitorId id, std::uint32_t sequence, const Action& action) {
  const std::scoped_lock lock(mutex_);
  Member* member = hear_from(id);
  if (member == nullptr) return true;
  if (member->waiting_commands >= kMaxWaitingCommands) return false;
  ++member->waiting_commands;
  mail_.orders.push_back({id, sequence, action, member->seat, member->participant});
  return true;
}

bool Room::kick_visitor(VisitorId id, const Kick& kick) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return false;
  if (member->second.participant != kNobody) {
    throw_out(member->second.participant, kick);
    return true;
  }
  member->second.link->dismiss(kick.farewell, kick.message);
  seating_.bar(member->second.as_they_came, kick, "");
  std::erase_if(mail_.orders, [&](const Mail::Order& order) { return order.from == id; });
  see_out(member);
  return true;
}

bool Room::kick(ParticipantId id, const Kick& kick) {
  const std::scoped_lock lock(mutex_);
  const Participant* who = seating_.roster().find(id);
  if (who == nullptr || who->status == Participant::Status::kicked) return false;
  throw_out(id, kick);
  return true;
}

void Room::add_bar(store::Bar bar) {
  const std::scoped_lock lock(mutex_);
  seating_.add_bar(std::move(bar));
  roster_changed_ = true;
}

void Room::retract(ParticipantId id) {
  const std::scoped_lock lock(mutex_);
  if (standing_.stage == Stage::ended || std::ranges::count(mail_.retractions, id) > 0) return;
  mail_.retractions.push_back(id);
  seating_.forget_structures(id);
}

void Room::announce(const Announcement& announcement) {
  const std::scoped_lock lock(mutex_);
  announcements_[announcement.kind] = announcement;
  if (members_.empty() || mail_.announcements.size() >= kMaxWaitingAnnouncements) return;
  mail_.announcements.push_back(announcement);
}

void Room::trace(std::size_t ticks, Tracer::Report report) {
  std::list<Tracer> tracer;
  tracer.emplace_back(ticks, std::move(report));
  const std::scoped_lock lock(mutex_);
  if (!closed_) tracers_.splice(tracers_.end(), tracer);
}

void Room::close(std::string_view why) {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const auto& [id, member] : members_) member.link->dismiss(Farewell::MatchClosed, why);
}

void Room::when_saved(Saved saved) {
  std::unique_lock lock(mutex_);
  const std::optional<bool> removal_saved = removal_saved_;
  if (!removal_saved) {
    mail_.save_requests.push_back(std::move(saved));
    return;
  }
  lock.unlock();
  saved(*removal_saved);
}

bool Room::look_in(Clock::time_point now, std::list<Tracer>& tracers) {
  const std::scoped_lock lock(mutex_);
  now_ = now;
  if (members_.empty() && !empty_since_) empty_since_ = now;
  // With nobody to tell, a change of host is no reason for a tick.
  const bool changed = seating_.note_time(now, standing_.awaits_players);
  if (changed && !members_.empty()) roster_changed_ = true;
  tracers.splice(tracers.end(), tracers_);
  return !members_.empty() || !mail_.departures.empty() || !mail_.retractions.empty() ||
         !mail_.save_requests.empty() || roster_changed_;
}

Mail Room::collect() {
  const std::scoped_lock lock(mutex_);
  for (const Mail::Order& order : mail_.orders) {
    const auto member = members_.find(order.from);
    if (member != members_.end()) member->second.waiting_commands = 0;
  }
  // The orders of one who has lost their seat would count as those of the next in it.
  std::erase_if(mail_.orders, [&](const Mail::Order& order) {
    const Participant* holder = seating_.roster().in_seat(order.seat);
    return order.participant != (holder != nullptr ? holder->id : kNobody);
  });
  if (std::exchange(roster_changed_, false) || !mail_.arrivals.empty() ||
      !mail_.departures.empty()) {
    mail_.roster = make_roster();
  }
  if (!mail_.arrivals.empty()) {
    mail_.earlier_announcements = announcements_;
    for (const Announcement& fresh : mail_.announcements) {
      mail_.earlier_announcements.erase(fresh.kind);
    }
  }
  return std::exchange(mail_, {});
}

void Room::set_ready(VisitorId id, bool ready) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return;
  seating_.set_ready(member->second.participant, ready);
  roster_changed_ = true;
}

Reply Room::set_profile(VisitorId id, const Profile& profile) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return {};
  roster_changed_ = true;
  return seating_.set_profile(member->second.participant, profile);
}

void Room::set_locked(bool locked) {
  const std::scoped_lock lock(mutex_);
  seating_.set_locked(locked);
  roster_changed_ = true;
}

Reply Room::expel(ParticipantId id, const Kick& kick) {
  const std::scoped_lock lock(mutex_);
  if (const std::optional<Reply> refusal = check_kick(seating_.roster(), id)) return *refusal;
  throw_out(id, kick);
  return {};
}

void Room::begin_play(std::span<const ParticipantId> players) {
  const std::scoped_lock lock(mutex_);
  roster_changed_ = seating_.begin_play(players) || roster_changed_;
}

void Room::report_builders(std::span<const ParticipantId> builders) {
  const std::scoped_lock lock(mutex_);
  seating_.set_builders(builders);
}

void Room::report(const Standing& standing) {
  const std::scoped_lock lock(mutex_);
  standing_ = standing;
  seating_.set_stage(standing.stage);
}

bool Room::close_if_empty() {
  const std::scoped_lock lock(mutex_);
  if (!closed_ && members_.empty()) closed_ = abandoned_ = true;
  return closed_;
}

void Room::report_removal(bool saved) {
  std::unique_lock lock(mutex_);
  removal_saved_ = saved;
  const std::vector<Saved> requests = std::exchange(mail_.save_requests, {});
  lock.unlock();
  for (const Saved& request : requests) request(saved);
}

Roster Room::make_roster() const {
  Roster roster = seating_.roster();
  roster.spectators = spectators();
  return roster;
}

std::size_t Room::spectators() const { return members_.size() - seating_.roster().connected(); }

Room::Members::iterator Room::connection_of(ParticipantId id) {
  return std::ranges::find(members_, id, [](const auto& each) { return each.second.participant; });
}

Room::Member* Room::hear_from(VisitorId id) {
  const auto found = members_.find(id);
  if (found == members_.end()) return nullptr;
  if (found->second.participant != kNobody) seating_.note_activity(found->second.participant);
  return &found->second;
}

void Room::see_out(Members::iterator member) {
  mail_.departures.push_back(member->first);
  members_.erase(member);
}

void Room::throw_out(ParticipantId id, const Kick& kick) {
  const auto member = connection_of(id);
  const bool is_connected = member != members_.end();
  seating_.kick(id, kick, is_connected ? member->second.as_they_came.name : "");
  roster_changed_ = true;
  if (!is_connected) return;
  member->second.link->dismiss(kick.farewell, kick.message);
  see_out(member);
}

}  // namespace redoubt::match
