// Who has which seat of a match, and who may not come in. A seat belongs to its token's holder.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/match/actions.hpp"
#include "server/match/pacer.hpp"
#include "server/store/journal_file.hpp"

namespace redoubt::match {

// A seat is kept for as long as the match has others, and otherwise for this long.
inline constexpr std::chrono::seconds kLobbyReserve{10};
inline constexpr std::chrono::minutes kSeatReserve{2};
// Each return costs the tick a Welcome, and brings a fresh allowance of chat.
inline constexpr std::chrono::milliseconds kReturnPeriod{200};
inline constexpr int kReturnBurst = 20;
// Beyond this the oldest are forgotten.
inline constexpr std::size_t kMaxBars = 192;

// Its colour is no other seat's.
struct Seat : store::Tenant {
  bool connected = false;
  bool ready = false;
  std::optional<Clock::time_point> vacant_since;
  Clock::time_point returns_paid_by;  // if each took kReturnPeriod
};

class Seating {
 public:
  explicit Seating(const store::Company& company);

  // Starts the time of seats that were vacated since the last call. While they are all `kept`, no
  // seat's time runs.
  void note_time(Clock::time_point now, bool in_lobby, bool kept);

  [[nodiscard]] std::optional<PlayerId> holder_of(std::string_view token) const;
  // One that a kick freed, or else a new one, or else the longest vacant whose reserve has run out.
  [[nodiscard]] std::optional<PlayerId> free_seat() const;
  // `newcomer.colour` is a wish.
  void give(PlayerId player, const store::Tenant& newcomer);
  // False, and nothing changes, if the seat has been returned to too often.
  [[nodiscard]] bool reconnect(PlayerId player, const std::string& network);
  void vacate(PlayerId player);
  void set_ready(PlayerId player, bool ready) { seats_.at(player).ready = ready; }
  // False, and nothing changes, if the name is barred or another connected player has it.
  [[nodiscard]] bool set_profile(PlayerId player, const Profile& profile);

  // Voids the seat's token, and bars its holder.
  void forfeit(PlayerId player);
  // By name, account and address; but not an address that a player who stays has too.
  void bar(const store::Tenant& visitor);
  [[nodiscard]] bool bars(const store::Tenant& visitor) const;

  [[nodiscard]] const std::vector<Seat>& seats() const { return seats_; }
  [[nodiscard]] const std::vector<std::string>& barred() const { return barred_; }
  [[nodiscard]] std::size_t connected() const;

 private:
  void paint(Seat& seat, std::uint8_t wish);

  std::vector<Seat> seats_;
  std::vector<std::string> barred_;  // "name ada", "network 192.0.2.7", "account 41"
  Clock::time_point now_;
  Clock::time_point expiry_;  // of seats vacant since then or longer
};

}  // namespace redoubt::match
