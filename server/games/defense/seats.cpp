#include "server/games/defense/seats.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "server/games/defense/gifts.hpp"
#include "server/games/defense/wave_schedule.hpp"

namespace redoubt::defense {
namespace {

constexpr std::int32_t kSteadyLoadCredits = 500'000'000;

void change_owner(const Seats& seats, PlayerId from, PlayerId to) {
  for (Structure& structure : seats.structures.list) {
    if (structure.owner == from) structure.owner = to;
  }
  for (Actor& actor : seats.bodies.actors) {
    if (actor.owner == from) actor.owner = to;
  }
}

PlayerId last_former(const Players& players) {
  return static_cast<PlayerId>(players.end_of_owners() - 1);
}

// The last of the former players fills the gap.
void bring_back(const Seats& seats, PlayerId former, PlayerId seat) {
  Players& players = seats.players;
  players.seats[seat] = players.owner(former);
  change_owner(seats, former, seat);
  players.owner(former) = players.former.list.back();
  change_owner(seats, last_former(players), former);
  players.former.list.pop_back();
}

// A late joiner also gets the credits of past waves.
void give_starting_credits(const Setup& setup, const Progress& progress, Player& player) {
  player.credits = setup.load ? kSteadyLoadCredits : setup.rules->starting_credits;
  for (std::uint32_t number = 0; number < progress.wave; ++number) {
    if (const auto due = wave_number(*setup.rules, number)) player.receive(due->wave->credits);
  }
}

}  // namespace

void Seats::join(PlayerId seat, ParticipantId participant) const {
  players.seats.resize(std::max<std::size_t>(players.seats.size(), seat + 1));
  Player& player = players.seats[seat];
  if (participant != kNobody && participant != player.holder.id) {
    if (player.holder.id != kNobody) vacate(seat);
    if (const auto other = players.find(participant); other && *other < kMaxPlayers) vacate(*other);
    if (const auto former = players.find(participant)) {
      vacate(seat);
      bring_back(*this, *former, seat);
    }
  }
  if (player.is_nobody()) {
    give_starting_credits(setup, progress, player);
    if (participant != kNobody && progress.phase != Phase::preparing) {
      player.holder.late_credits = player.credits;
    }
  }
  if (participant != kNobody) player.holder.id = participant;
  player.seated = true;
}

void Seats::vacate(PlayerId seat) const {
  if (players.seats[seat].is_nobody()) return;
  if (in_lobby()) undo_lobby_gifts(*setup.rules, players, structures, seat);
  Player leaver = std::exchange(players.seats[seat], {});
  if (!in_lobby() && players.former.list.size() < kMaxFormerPlayers) {
    leaver.seated = false;
    players.former.list.push_back(leaver);
    change_owner(*this, seat, last_former(players));
  } else {
    std::erase_if(structures.list, [&](const Structure& each) { return each.owner == seat; });
  }
}

void Seats::close_lobby() const {
  for (std::size_t seat = 0; seat < players.seats.size(); ++seat) {
    const Player& player = players.seats[seat];
    if (!player.seated && player.holder.id != kNobody) vacate(static_cast<PlayerId>(seat));
  }
  players.lobby_gifts.list.clear();
}

float starting_credit_shares(const Rules& rules, const Players& players,
                             const Structures& structures) {
  auto purses = static_cast<float>(std::ranges::count(players.seats, true, &Player::seated));
  if (players.former.list.empty()) return purses;
  std::array<std::int64_t, kMaxFormerPlayers> standing{};
  for (const Structure& structure : structures.list) {
    if (!structure.is_abandoned()) continue;
    standing.at(structure.owner - kMaxPlayers) += rules.structures[structure.kind].worth();
  }
  for (std::size_t i = 0; i < players.former.list.size(); ++i) {
    const Player& former = players.former.list[i];
    const std::int64_t purse = std::max({1, rules.starting_credits, former.holder.late_credits});
    const std::int64_t kept = std::int64_t{former.credits} + former.spent - former.earned;
    const std::int64_t given = std::clamp<std::int64_t>(purse - kept, 0, former.given);
    purses +=
        std::min(1.0F, static_cast<float>(standing.at(i) + given) / static_cast<float>(purse));
  }
  return std::min(purses, static_cast<float>(kMaxPlayers));
}

}  // namespace redoubt::defense
