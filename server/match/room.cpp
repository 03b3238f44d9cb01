#include "server/match/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::match {

std::string_view name_of(Stage stage) {
  static constexpr std::array kNames{"lobby", "running", "paused", "ended"};
  return kNames.at(static_cast<std::size_t>(stage));
}

Room::Room(Plan plan) : plan_(std::move(plan)) {}

Summary Room::summary() const {
  const std::scoped_lock lock(mutex_);
  return {plan_, standing_, players(), members_.size() - players()};
}

bool Room::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

bool Room::bars(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return is_barred(name);
}

std::string Room::rematch_id() const {
  const std::scoped_lock lock(mutex_);
  return rematch_id_;
}

std::optional<VisitorId> Room::enter(Visitor visitor) {
  const std::scoped_lock lock(mutex_);
  const auto turn_away = [&](wire::Farewell reason, std::string_view why) {
    visitor.link->dismiss(reason, why);
    return std::nullopt;
  };
  if (closed_) return turn_away(wire::Farewell::MatchClosed, "That match has been closed.");
  if (is_barred(visitor.name)) {
    return turn_away(wire::Farewell::Kicked,
                     visitor.name.empty()
                         ? "This match voted out a nameless player. Give a name to join."
                         : "A player of that name was voted out of this match.");
  }
  // Those who have left count until the tick has seen them out, which bounds the mail.
  const std::size_t unseated = members_.size() - players() + mail_.departures.size();
  if (visitor.spectator ? unseated >= kMaxSpectators : mail_.departures.size() >= kMaxSpectators) {
    return turn_away(wire::Farewell::MatchFull, "That match has all the visitors it can take.");
  }
  const std::optional<PlayerId> seat = visitor.spectator ? kNoPlayer : take_seat(visitor);
  if (!seat) {
    return turn_away(wire::Farewell::MatchFull,
                     fmt::format("All {} seats of that match are taken.", game::kMaxPlayers));
  }
  const VisitorId id = ++last_id_;
  members_[id] = {visitor.link, *seat, visitor.name};
  mail_.arrivals.push_back({id, *seat, std::move(visitor)});
  return id;
}

void Room::leave(VisitorId id) {
  const std::scoped_lock lock(mutex_);
  const PlayerId seat = members_.at(id).seat;
  if (seat != kNoPlayer) seats_[seat].connected = seats_[seat].ready = false;
  members_.erase(id);
  mail_.departures.push_back(id);
}

void Room::look(VisitorId id, View view) {
  const std::scoped_lock lock(mutex_);
  mail_.views[id] = view;
}

void Room::preview(VisitorId id, const Preview& preview) {
  const std::scoped_lock lock(mutex_);
  mail_.previews[id] = preview;
}

void Room::inspect(VisitorId id, bool on) {
  const std::scoped_lock lock(mutex_);
  mail_.inspections[id] = on;
}

void Room::name_rematch(std::string id) {
  const std::scoped_lock lock(mutex_);
  rematch_id_ = std::move(id);
  roster_changed_ = true;
}

bool Room::post(VisitorId id, std::uint32_t sequence, const Action& action) {
  const std::scoped_lock lock(mutex_);
  std::size_t& waiting = members_.at(id).waiting_commands;
  if (waiting >= kMaxWaitingCommands) return false;
  ++waiting;
  mail_.orders.push_back({id, sequence, action});
  return true;
}

bool Room::is_occupied() const {
  const std::scoped_lock lock(mutex_);
  return !members_.empty() || !mail_.departures.empty();
}

Mail Room::collect() {
  const std::scoped_lock lock(mutex_);
  for (const Mail::Order& order : mail_.orders) {
    const auto member = members_.find(order.from);
    if (member != members_.end()) member->second.waiting_commands = 0;
  }
  if (std::exchange(roster_changed_, false) || !mail_.arrivals.empty() ||
      !mail_.departures.empty()) {
    mail_.roster = Roster{seats_, members_.size() - players(), rematch_id_};
  }
  return std::exchange(mail_, {});
}

void Room::set_ready(VisitorId id, bool ready) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return;
  seats_.at(member->second.seat).ready = ready;
  roster_changed_ = true;
}

bool Room::set_profile(VisitorId id, const Profile& profile) {
  const std::scoped_lock lock(mutex_);
  const auto member = members_.find(id);
  if (member == members_.end()) return true;
  Seat& seat = seats_.at(member->second.seat);
  if (!profile.name.empty() && profile.name != seat.name) {
    const bool taken = std::ranges::any_of(
        seats_, [&](const Seat& other) { return other.connected && other.name == profile.name; });
    if (taken || is_barred(profile.name)) return false;
    seat.name = profile.name;
  }
  paint(seat, profile.colour);
  roster_changed_ = true;
  return true;
}

void Room::expel(PlayerId seat, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  barred_.push_back(lower_case(name));
  for (const auto& [id, member] : members_) {
    if (member.seat != seat || seats_[seat].name != name) continue;
    barred_.push_back(lower_case(member.first_name));
    member.link->dismiss(wire::Farewell::Kicked, "The other players voted you out of the match.");
  }
  while (barred_.size() > kMaxBarredNames) barred_.pop_front();
}

void Room::report(const Standing& standing) {
  const std::scoped_lock lock(mutex_);
  standing_ = standing;
}

void Room::close(std::string_view why) {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const auto& [id, member] : members_) member.link->dismiss(wire::Farewell::MatchClosed, why);
}

bool Room::close_if_empty() {
  const std::scoped_lock lock(mutex_);
  closed_ = closed_ || members_.empty();
  return closed_;
}

std::optional<PlayerId> Room::take_seat(const Visitor& visitor) {
  const std::string& name = visitor.name;
  auto seat = std::ranges::find_if(
      seats_, [&](const Seat& each) { return !each.connected && each.name == name; });
  if (seat == seats_.end()) seat = std::ranges::find(seats_, false, &Seat::connected);
  if (seat == seats_.end()) {
    if (seats_.size() == game::kMaxPlayers) return std::nullopt;
    seat = seats_.emplace(seat);
  }
  const auto player = static_cast<PlayerId>(seat - seats_.begin());
  seat->name = name.empty() ? fmt::format("Player {}", player + 1) : name;
  seat->connected = true;
  paint(*seat, visitor.colour);
  return player;
}

// The wish if no seat has it, or else the seat's own colour, or else the first that is free. A
// vacant seat keeps its colour, since its structures still stand.
void Room::paint(Seat& seat, std::uint8_t wish) {
  static_assert(kColours >= game::kMaxPlayers);
  const auto is_free = [&](std::uint8_t colour) {
    return std::ranges::find(seats_, colour, &Seat::colour) == seats_.end();
  };
  if (wish < kColours && is_free(wish)) seat.colour = wish;
  for (std::uint8_t colour = 0; seat.colour == kAnyColour; ++colour) {
    if (is_free(colour)) seat.colour = colour;
  }
}

bool Room::is_barred(const std::string& name) const {
  return std::ranges::find(barred_, lower_case(name)) != barred_.end();
}

std::size_t Room::players() const {
  return static_cast<std::size_t>(std::ranges::count(seats_, true, &Seat::connected));
}

}  // namespace redoubt::match
