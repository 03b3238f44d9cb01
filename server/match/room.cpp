#include "server/match/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "shared/core/secret.hpp"

namespace redoubt::match {
namespace {

using wire::Farewell;

constexpr std::size_t kMaxWaitingAnnouncements = 16;

store::Tenant tenant_of(const Visitor& visitor) {
  return {visitor.name, visitor.colour, {}, visitor.account, visitor.network};
}

}  // namespace

std::string_view name_of(Stage stage) {
  static constexpr std::array kNames{"lobby", "running", "paused", "ended"};
  return kNames.at(static_cast<std::size_t>(stage));
}

Room::Room(Plan plan, const store::Company& company)
    : plan_(std::move(plan)), seating_(company), rematch_id_(company.rematch_id) {}

Summary Room::summary() const {
  const std::scoped_lock lock(mutex_);
  const std::size_t players = seating_.connected();
  return {plan_, standing_, players, members_.size() - players, seating_.free_seat().has_value()};
}

bool Room::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

bool Room::bars(const Visitor& visitor) const {
  const std::scoped_lock lock(mutex_);
  return seating_.bars(tenant_of(visitor));
}

std::string Room::rematch_id() const {
  const std::scoped_lock lock(mutex_);
  return rematch_id_;
}

std::vector<Seat> Room::seats() const {
  const std::scoped_lock lock(mutex_);
  return seating_.seats();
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
    const store::Tenant& who =
        member.seat == kNoPlayer ? member.as_they_came : seating_.seats()[member.seat];
    all.push_back({id, member.seat, who.name, who.network, who.account, member.link->round_trip()});
  }
  return all;
}

std::optional<VisitorId> Room::enter(Visitor visitor) {
  const std::scoped_lock lock(mutex_);
  const auto turn_away = [&](Farewell reason, std::string_view why) {
    visitor.link->dismiss(reason, why);
    return std::nullopt;
  };
  if (closed_) return turn_away(Farewell::MatchClosed, "That match has been closed.");
  // Those who have left count until the tick has seen them out, which bounds the mail.
  const std::size_t watching = visitor.spectator ? members_.size() - seating_.connected() : 0;
  if (watching + mail_.departures.size() >= kMaxSpectators) {
    return turn_away(Farewell::MatchFull, "That match has all the visitors it can take.");
  }

  store::Tenant tenant = tenant_of(visitor);
  std::optional<PlayerId> seat = kNoPlayer;
  if (!visitor.token.empty()) {
    seat = seating_.holder_of(visitor.token);
    if (!seat) return turn_away(Farewell::BadToken, "That token is for no seat of this match.");
    if (!seating_.reconnect(*seat, visitor.network)) {
      return turn_away(Farewell::TooMany, "You are reconnecting too often. Wait a moment.");
    }
    if (const auto old = member_in(*seat); old != members_.end()) {
      old->second.link->dismiss(Farewell::Replaced, "You joined again from somewhere else.");
      see_out(old);
    }
  } else if (seating_.bars(tenant)) {
    return turn_away(Farewell::Kicked, "Your name or address was kicked from this match.");
  } else if (!visitor.spectator) {
    seat = seating_.free_seat();
    if (!seat) {
      return turn_away(Farewell::MatchFull,
                       fmt::format("All {} seats of that match are taken.", game::kMaxPlayers));
    }
    visitor.token = make_token();
    tenant.token_digest = digest_of(visitor.token);
    seating_.give(*seat, tenant);
  }
  const VisitorId id = ++last_id_;
  members_[id] = {visitor.link, *seat, std::move(tenant)};
  mail_.arrivals.push_back({id, *seat, std::move(visitor)});
  return id;
}

void Room::leave(VisitorId id) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return;
  if (member->second.seat != kNoPlayer) seating_.vacate(member->second.seat);
  see_out(member);
}

void Room::look(VisitorId id, View view) {
  const std::scoped_lock lock(mutex_);
  if (members_.contains(id)) mail_.views[id] = view;
}

void Room::preview(VisitorId id, const Preview& preview) {
  const std::scoped_lock lock(mutex_);
  if (members_.contains(id)) mail_.previews[id] = preview;
}

void Room::inspect(VisitorId id, bool on) {
  const std::scoped_lock lock(mutex_);
  if (members_.contains(id)) mail_.inspections[id] = on;
}

void Room::name_rematch(std::string id) {
  const std::scoped_lock lock(mutex_);
  rematch_id_ = std::move(id);
  roster_changed_ = true;
}

bool Room::post(VisitorId id, std::uint32_t sequence, const Action& action) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return true;
  if (member->second.waiting_commands >= kMaxWaitingCommands) return false;
  ++member->second.waiting_commands;
  mail_.orders.push_back({id, sequence, action});
  return true;
}

bool Room::kick(VisitorId id, Farewell reason, std::string_view why) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return false;
  throw_out(member, reason, why);
  return true;
}

bool Room::retract(PlayerId seat) {
  const std::scoped_lock lock(mutex_);
  if (seat >= seating_.seats().size() || standing_.stage == Stage::ended) return false;
  if (std::ranges::count(mail_.retractions, seat) == 0) mail_.retractions.push_back(seat);
  return true;
}

void Room::announce(std::string text) {
  const std::scoped_lock lock(mutex_);
  if (members_.empty() || mail_.announcements.size() >= kMaxWaitingAnnouncements) return;
  mail_.announcements.push_back(std::move(text));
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
  seating_.note_time(now, standing_.stage == Stage::lobby, standing_.awaits_players);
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
  if (std::exchange(roster_changed_, false) || !mail_.arrivals.empty() ||
      !mail_.departures.empty()) {
    mail_.roster = make_roster();
  }
  return std::exchange(mail_, {});
}

void Room::set_ready(VisitorId id, bool ready) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return;
  seating_.set_ready(member->second.seat, ready);
  roster_changed_ = true;
}

bool Room::set_profile(VisitorId id, const Profile& profile) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return true;
  if (!seating_.set_profile(member->second.seat, profile)) return false;
  roster_changed_ = true;
  return true;
}

void Room::expel(PlayerId seat, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (seating_.seats().at(seat).name != name) return;
  if (const auto member = member_in(seat); member != members_.end()) {
    throw_out(member, Farewell::Kicked, "The other players voted you out of the match.");
  } else {
    seating_.forfeit(seat);
    roster_changed_ = true;
  }
}

void Room::report(const Standing& standing) {
  const std::scoped_lock lock(mutex_);
  standing_ = standing;
}

bool Room::close_if_empty() {
  const std::scoped_lock lock(mutex_);
  closed_ = closed_ || members_.empty();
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
  return {seating_.seats(), members_.size() - seating_.connected(), rematch_id_, seating_.barred()};
}

Room::Members::iterator Room::member_in(PlayerId seat) {
  return std::ranges::find(members_, seat, [](const auto& member) { return member.second.seat; });
}

void Room::see_out(Members::iterator member) {
  mail_.departures.push_back(member->first);
  members_.erase(member);
}

// Their last orders go with them, or these would count as those of the next in the seat.
void Room::throw_out(Members::iterator member, Farewell reason, std::string_view why) {
  const auto& [link, seat, as_they_came, waiting] = member->second;
  link->dismiss(reason, why);
  if (seat != kNoPlayer) seating_.forfeit(seat);
  seating_.bar(as_they_came);
  std::erase_if(mail_.orders,
                [&](const Mail::Order& order) { return order.from == member->first; });
  see_out(member);
}

}  // namespace redoubt::match
