#include "server/match/command_history.hpp"

#include <algorithm>

namespace redoubt::match {
namespace {

void raise_to(std::uint32_t& number, std::uint32_t least) { number = std::max(number, least); }

}  // namespace

void CommandHistory::follow(store::RosterState& roster_state) {
  std::array<game::ParticipantId, game::kMaxSeats> holders{};
  for (const store::Participant& each : roster_state.participants) {
    if (each.is_seated()) holders.at(each.seat) = each.id;
  }
  for (const auto& [id, last] : roster_state.last_sequences) raise_to(last_sequences_[id], last);
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    SeatHistory& history = seats_.at(seat);
    history.is_vacant = history.holder != game::kNobody && history.holder != holders.at(seat);
    if (history.is_vacant && history.last > 0)
      raise_to(last_sequences_[history.holder], history.last);
  }
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    if (holders.at(seat) == game::kNobody) continue;
    SeatHistory& history = seats_.at(seat);
    // In a damaged journal, a seat's receipts can precede the first record of its holder.
    if (history.is_vacant) history = {};
    history.holder = holders.at(seat);
    const auto before = last_sequences_.find(history.holder);
    if (before != last_sequences_.end()) raise_to(history.last, before->second);
  }
  std::erase_if(last_sequences_, [&](const auto& each) {
    return std::ranges::count(roster_state.participants, each.first, &store::Participant::id) == 0;
  });
  roster_state.last_sequences = last_sequences_;
}

bool CommandHistory::admit(PlayerId seat, std::uint32_t sequence) {
  std::uint32_t& last = seats_.at(seat).last;
  if (sequence <= last) return false;
  last = sequence;
  return true;
}

void CommandHistory::record(const store::Receipt& receipt) {
  SeatHistory& history = seats_.at(receipt.seat);
  raise_to(history.last, receipt.sequence);
  history.receipts.push_back(receipt);
  if (history.receipts.size() > kReceiptsKept) history.receipts.pop_front();
}

std::optional<store::Receipt> CommandHistory::find(PlayerId seat, std::uint32_t sequence) const {
  const std::deque<store::Receipt>& receipts = seats_.at(seat).receipts;
  const auto found = std::ranges::find(receipts, sequence, &store::Receipt::sequence);
  return found == receipts.end() ? std::nullopt : std::optional(*found);
}

std::vector<store::Receipt> CommandHistory::receipts() const {
  std::vector<store::Receipt> all;
  for (const SeatHistory& history : seats_) {
    if (!history.is_vacant) all.insert(all.end(), history.receipts.begin(), history.receipts.end());
  }
  return all;
}

}  // namespace redoubt::match
