// Remembers how each seat's commands were answered, so that one sent again is applied only once.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "server/store/journal_file.hpp"

namespace redoubt::match {

// For each seat: more than a client may have sent and not had answered.
inline constexpr std::size_t kReceiptsKept = 512;

class CommandHistory {
 public:
  // A seat that has changed hands goes on from its new holder's own numbers. It adds those of
  // whoever has lost a seat to the roster state.
  void follow(store::RosterState& roster_state);
  // False if the seat has had this number, or a higher one.
  [[nodiscard]] bool admit(PlayerId seat, std::uint32_t sequence);
  // In the order of admission.
  void record(const store::Receipt& receipt);

  [[nodiscard]] std::optional<store::Receipt> find(PlayerId seat, std::uint32_t sequence) const;
  [[nodiscard]] std::uint32_t last_sequence(PlayerId seat) const { return seats_.at(seat).last; }
  // Of the seats that someone holds.
  [[nodiscard]] std::vector<store::Receipt> receipts() const;

 private:
  struct SeatHistory {
    store::ParticipantId holder = store::kNobody;  // the latest
    bool is_vacant = false;
    std::uint32_t last = 0;
    std::deque<store::Receipt> receipts;
  };

  std::array<SeatHistory, game::kMaxPlayers> seats_;
  std::map<store::ParticipantId, std::uint32_t> last_sequences_;  // as the roster state has them
};

}  // namespace redoubt::match
