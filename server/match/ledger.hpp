// Remembers how each seat's commands were answered, so that one sent again is applied only once.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/store/journal_file.hpp"

namespace redoubt::match {

// For each seat: more than a client may have sent and not had answered.
inline constexpr std::size_t kReceiptsKept = 512;

class Ledger {
 public:
  // A seat that has changed hands starts again from nothing.
  void follow(std::span<const store::Tenant> seats);
  // False if the seat has had this number, or a higher one.
  [[nodiscard]] bool admit(PlayerId seat, std::uint32_t sequence);
  // In the order of admission.
  void file(const store::Receipt& receipt);

  [[nodiscard]] std::optional<store::Receipt> find(PlayerId seat, std::uint32_t sequence) const;
  [[nodiscard]] std::uint32_t last_sequence(PlayerId seat) const { return pages_.at(seat).last; }
  [[nodiscard]] std::vector<store::Receipt> receipts() const;

 private:
  struct Page {
    std::optional<std::string> token_digest;
    std::uint32_t last = 0;
    std::deque<store::Receipt> receipts;
  };

  std::array<Page, game::kMaxPlayers> pages_;
};

}  // namespace redoubt::match
