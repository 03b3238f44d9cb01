#include "server/match/command_history.hpp"

#include <algorithm>

namespace redoubt::match {
namespace {

void raise_to(std::uint32_t& number, std::uint32_t least) { number = std::max(number, least); }

}  // namespace

void Ledger::follow(store::Company& company) {
  std::array<store::ParticipantId, defense::kMaxPlayers> holders{};
  for (const store::Participant& each : company.participants) {
    if (each.is_seated()) holders.at(each.seat) = each.id;
  }
  for (const auto& [id, last] : company.last_sequences) raise_to(last_sequences_[id], last);
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    Page& page = pages_.at(seat);
    page.is_vacant = page.holder != store::kNobody && page.holder != holders.at(seat);
    if (page.is_vacant && page.last > 0) raise_to(last_sequences_[page.holder], page.last);
  }
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    if (holders.at(seat) == store::kNobody) continue;
    Page& page = pages_.at(seat);
    // A damaged journal can have receipts of a seat before its first word of the holder.
    if (page.is_vacant) page = {};
    page.holder = holders.at(seat);
    const auto before = last_sequences_.find(page.holder);
    if (before != last_sequences_.end()) raise_to(page.last, before->second);
  }
  std::erase_if(last_sequences_, [&](const auto& each) {
    return std::ranges::count(company.participants, each.first, &store::Participant::id) == 0;
  });
  company.last_sequences = last_sequences_;
}

bool Ledger::admit(PlayerId seat, std::uint32_t sequence) {
  std::uint32_t& last = pages_.at(seat).last;
  if (sequence <= last) return false;
  last = sequence;
  return true;
}

void Ledger::file(const store::Receipt& receipt) {
  Page& page = pages_.at(receipt.seat);
  raise_to(page.last, receipt.sequence);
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
  for (const Page& page : pages_) {
    if (!page.is_vacant) all.insert(all.end(), page.receipts.begin(), page.receipts.end());
  }
  return all;
}

}  // namespace redoubt::match
