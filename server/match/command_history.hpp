// Remembers the answers to each seat's commands, so that a resent command is applied only once.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "server/store/journal_file.hpp"

namespace redoubt::match {

// Per seat. Exceeds the number of unanswered commands a client may have.
inline constexpr std::size_t kReceiptsKept = 512;

class CommandHistory {
 public:
  // Tracks seat changes: a seat continues from its new holder's sequence numbers. Stores the last
  // sequence of each participant who lost a seat in `roster_state`.
  void follow(store::RosterState& roster_state);
  // Returns false if the seat has already used this sequence number or a higher one.
  [[nodiscard]] bool admit(PlayerId seat, std::uint32_t sequence);
  // Call in the order the commands were admitted.
  void record(const store::Receipt& receipt);

  [[nodiscard]] std::optional<store::Receipt> find(PlayerId seat, std::uint32_t sequence) const;
  [[nodiscard]] std::uint32_t last_sequence(PlayerId seat) const { return seats_.at(seat).last; }
  // Returns the receipts of occupied seats.
  [[nodiscard]] std::vector<store::Receipt> receipts() const;

 private:
  struct SeatHistory {
    store::ParticipantId holder = store::kNobody;  // the most recent holder
    bool is_vacant = false;
    std::uint32_t last = 0;
    std::deque<store::Receipt> receipts;
  };

  std::array<SeatHistory, game::kMaxSeats> seats_;
  // mirrors RosterState::last_sequences
  std::map<store::ParticipantId, std::uint32_t> last_sequences_;
};

}  // namespace redoubt::match
