#include "server/match/seating.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"

namespace redoubt::match {
namespace {

std::vector<std::string> marks_of(const store::Tenant& visitor) {
  std::vector<std::string> marks;
  if (!visitor.name.empty()) marks.push_back("name " + lower_case(visitor.name));
  if (!visitor.network.empty()) marks.push_back("network " + visitor.network);
  if (!visitor.account.empty()) marks.push_back("account " + visitor.account);
  return marks;
}

}  // namespace

Seating::Seating(const store::Company& company) : barred_(company.barred) {
  seats_.reserve(game::kMaxPlayers);
  for (const store::Tenant& tenant : company.seats) seats_.push_back({tenant});
}

void Seating::note_time(Clock::time_point now, bool in_lobby, bool kept) {
  now_ = now;
  expiry_ = now - (in_lobby ? kLobbyReserve : kSeatReserve);
  for (Seat& seat : seats_) {
    if (!seat.connected && (kept || !seat.vacant_since)) seat.vacant_since = now;
  }
}

// Digests are compared, so the time taken says nothing of any token.
std::optional<PlayerId> Seating::holder_of(std::string_view token) const {
  const auto seat = std::ranges::find(seats_, digest_of(token), &Seat::token_digest);
  if (seat == seats_.end()) return std::nullopt;
  return static_cast<PlayerId>(seat - seats_.begin());
}

std::optional<PlayerId> Seating::free_seat() const {
  auto seat = std::ranges::find(seats_, "", &Seat::token_digest);
  if (seat == seats_.end() && seats_.size() == game::kMaxPlayers) {
    const auto left = [](const Seat& s) {
      return s.vacant_since.value_or(Clock::time_point::max());
    };
    seat = std::ranges::min_element(seats_, {}, left);
    if (left(*seat) > expiry_) return std::nullopt;
  }
  return static_cast<PlayerId>(seat - seats_.begin());
}

void Seating::give(PlayerId player, const store::Tenant& newcomer) {
  if (player == seats_.size()) seats_.emplace_back();
  Seat& seat = seats_.at(player);
  const std::uint8_t colour = seat.colour;
  seat = {newcomer, /*connected=*/true};
  if (seat.name.empty()) seat.name = fmt::format("Player {}", player + 1);
  seat.colour = colour;
  paint(seat, newcomer.colour);
}

bool Seating::reconnect(PlayerId player, const std::string& network) {
  Seat& seat = seats_.at(player);
  const Clock::time_point paid_by = std::max(seat.returns_paid_by, now_) + kReturnPeriod;
  if (paid_by > now_ + (kReturnBurst * kReturnPeriod)) return false;
  seat.returns_paid_by = paid_by;
  seat.connected = true;
  seat.vacant_since.reset();
  seat.network = network;
  return true;
}

void Seating::vacate(PlayerId player) {
  seats_.at(player).connected = seats_[player].ready = false;
}

bool Seating::set_profile(PlayerId player, const Profile& profile) {
  Seat& seat = seats_.at(player);
  if (!profile.name.empty() && profile.name != seat.name) {
    const bool taken = std::ranges::any_of(
        seats_, [&](const Seat& other) { return other.connected && other.name == profile.name; });
    if (taken || bars({profile.name})) return false;
    seat.name = profile.name;
  }
  paint(seat, profile.colour);
  return true;
}

void Seating::forfeit(PlayerId player) {
  vacate(player);
  seats_[player].token_digest.clear();
  bar(seats_[player]);
}

void Seating::bar(const store::Tenant& visitor) {
  store::Tenant marked = visitor;
  const auto shares = [&](const Seat& seat) {
    return seat.connected && seat.network == visitor.network;
  };
  if (std::ranges::any_of(seats_, shares)) marked.network.clear();
  for (std::string& mark : marks_of(marked)) {
    if (std::ranges::count(barred_, mark) == 0) barred_.push_back(std::move(mark));
  }
  while (barred_.size() > kMaxBars) barred_.erase(barred_.begin());
}

bool Seating::bars(const store::Tenant& visitor) const {
  return std::ranges::find_first_of(barred_, marks_of(visitor)) != barred_.end();
}

std::size_t Seating::connected() const {
  return static_cast<std::size_t>(std::ranges::count(seats_, true, &Seat::connected));
}

// The wish if no seat has it, or else the seat's own colour, or else the first that is free. A
// vacant seat keeps its colour, since its structures still stand.
void Seating::paint(Seat& seat, std::uint8_t wish) {
  static_assert(kColours >= game::kMaxPlayers);
  const auto is_free = [&](std::uint8_t colour) {
    return std::ranges::find(seats_, colour, &Seat::colour) == seats_.end();
  };
  if (wish < kColours && is_free(wish)) seat.colour = wish;
  for (std::uint8_t colour = 0; seat.colour == kAnyColour; ++colour) {
    if (is_free(colour)) seat.colour = colour;
  }
}

}  // namespace redoubt::match
