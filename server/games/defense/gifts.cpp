#include "server/games/defense/gifts.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

namespace redoubt::defense {
namespace {

// Works on balances that may be negative for a while.
class GiftReversal {
 public:
  GiftReversal(const Rules& rules, Players& players, Structures& structures)
      : rules_(rules), players_(players), structures_(structures.list) {
    std::ranges::transform(players.seats, balances_.begin(), &Player::credits);
  }

  // Returns false if no gift matched.
  bool undo_gifts(const auto& is_wanted) {
    const auto undo = [&](const LobbyGift& gift) {
      if (!is_wanted(gift)) return false;
      balances_.at(gift.from) += gift.credits;
      balances_.at(gift.to) -= gift.credits;
      add_capped(players_.seats[gift.from].given, -gift.credits);
      return true;
    };
    return std::erase_if(players_.lobby_gifts.list, undo) > 0;
  }

  void settle() {
    while (repay_one_debt()) {
    }
    for (std::size_t seat = 0; seat < players_.seats.size(); ++seat) {
      std::int32_t& credits = players_.seats[seat].credits;
      add_capped(credits, balances_.at(seat) - credits);
    }
  }

 private:
  bool repay_one_debt() {
    for (PlayerId seat = 0; seat < kMaxPlayers; ++seat) {
      const auto is_theirs = [seat](const LobbyGift& gift) { return gift.from == seat; };
      if (balances_.at(seat) < 0 && (sell_newest(seat) || undo_gifts(is_theirs))) return true;
    }
    return false;
  }

  bool sell_newest(PlayerId seat) {
    const auto newest = std::find_if(structures_.rbegin(), structures_.rend(),
                                     [seat](const Structure& each) { return each.owner == seat; });
    if (newest == structures_.rend()) return false;
    const std::int32_t worth = rules_.structures[newest->kind].worth();
    balances_.at(seat) += worth;
    add_capped(players_.seats[seat].spent, -worth);
    structures_.erase(std::next(newest).base());
    return true;
  }

  const Rules& rules_;
  Players& players_;
  std::vector<Structure>& structures_;
  std::array<std::int64_t, kMaxPlayers> balances_{};
};

}  // namespace

void give(Players& players, PlayerId from, PlayerId to, std::int32_t credits, bool in_lobby) {
  Player& giver = players.seats[from];
  giver.credits -= credits;
  add_capped(giver.given, credits);
  players.owner(to).receive(credits);
  if (!in_lobby || giver.holder.id == kNobody) return;
  std::vector<LobbyGift>& gifts = players.lobby_gifts.list;
  const auto earlier = std::ranges::find_if(
      gifts, [&](const LobbyGift& gift) { return gift.from == from && gift.to == to; });
  (earlier != gifts.end() ? *earlier : gifts.emplace_back(LobbyGift{from, to})).credits += credits;
}

void undo_lobby_gifts(const Rules& rules, Players& players, Structures& structures, PlayerId seat) {
  GiftReversal reversal(rules, players, structures);
  reversal.undo_gifts(
      [seat](const LobbyGift& gift) { return gift.from == seat || gift.to == seat; });
  reversal.settle();
}

}  // namespace redoubt::defense
