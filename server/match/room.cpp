#include "server/match/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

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

std::optional<VisitorId> Room::enter(Visitor visitor) {
  const std::scoped_lock lock(mutex_);
  const auto turn_away = [&](wire::Farewell reason, std::string_view why) {
    visitor.link->dismiss(reason, why);
    return std::nullopt;
  };
  if (closed_) return turn_away(wire::Farewell::MatchClosed, "That match has been closed.");
  // Those who have left count until the tick has seen them out, which bounds the mail.
  const std::size_t unseated = members_.size() - players() + mail_.departures.size();
  if (visitor.spectator ? unseated >= kMaxSpectators : mail_.departures.size() >= kMaxSpectators) {
    return turn_away(wire::Farewell::MatchFull, "That match has all the visitors it can take.");
  }
  const std::optional<PlayerId> seat = visitor.spectator ? kNoPlayer : take_seat(visitor.name);
  if (!seat) {
    return turn_away(wire::Farewell::MatchFull,
                     fmt::format("All {} seats of that match are taken.", game::kMaxPlayers));
  }
  const VisitorId id = ++last_id_;
  members_[id] = {visitor.link, *seat};
  mail_.arrivals.push_back({id, *seat, std::move(visitor)});
  return id;
}

void Room::leave(VisitorId id) {
  const std::scoped_lock lock(mutex_);
  const PlayerId seat = members_.at(id).seat;
  if (seat != kNoPlayer) seats_[seat].connected = false;
  members_.erase(id);
  mail_.departures.push_back(id);
}

void Room::look(VisitorId id, View view) {
  const std::scoped_lock lock(mutex_);
  mail_.views[id] = view;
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
  if (!mail_.arrivals.empty() || !mail_.departures.empty()) {
    mail_.roster = Mail::Roster{seats_, members_.size() - players()};
  }
  return std::exchange(mail_, {});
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

std::optional<PlayerId> Room::take_seat(const std::string& name) {
  auto seat = std::ranges::find_if(
      seats_, [&](const Seat& each) { return !each.connected && each.name == name; });
  if (seat == seats_.end()) seat = std::ranges::find(seats_, false, &Seat::connected);
  if (seat == seats_.end()) {
    if (seats_.size() == game::kMaxPlayers) return std::nullopt;
    seat = seats_.emplace(seat);
  }
  const auto player = static_cast<PlayerId>(seat - seats_.begin());
  *seat = {name.empty() ? fmt::format("Player {}", player + 1) : name, true};
  return player;
}

std::size_t Room::players() const {
  return static_cast<std::size_t>(std::ranges::count(seats_, true, &Seat::connected));
}

}  // namespace redoubt::match
