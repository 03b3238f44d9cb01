#include "server/match/ledger.hpp"

#include <algorithm>

namespace redoubt::match {

void Ledger::follow(std::span<const store::Tenant> seats) {
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    const std::string& holder = seats[seat].token_digest;
    Page& page = pages_.at(seat);
    // A damaged journal can have receipts of a seat before its first word of the holder.
    if (page.token_digest.value_or(holder) != holder) page = {};
    page.token_digest = holder;
  }
}

bool Ledger::admit(PlayerId seat, std::uint32_t sequence) {
  std::uint32_t& last = pages_.at(seat).last;
  if (sequence <= last) return false;
  last = sequence;
  return true;
}

void Ledger::file(const store::Receipt& receipt) {
  Page& page = pages_.at(receipt.seat);
  page.last = std::max(page.last, receipt.sequence);
  page.receipts.push_back(receipt);
  if (page.receipts.size() > kReceiptsKept) page.receipts.pop_front();
}

std::optional<store::Receipt> Ledger::find(PlayerId seat, std::uint32_t sequence) const {
  const std::deque<store::Receipt>& receipts = pages_.at(seat).receipts;
  const auto found = std::ranges::find(receipts, sequence, &store::Receipt::sequence);
  return found == receipts.end() ? std::nullopt : std::optional(*found);
}

std::vector<store::Receipt> Ledger::receipts() const {
  std::vector<store::Receipt> all;
  for (const Page& page : pages_) all.insert(all.end(), page.receipts.begin(), page.receipts.end());
  return all;
}

}  // namespace redoubt::match
