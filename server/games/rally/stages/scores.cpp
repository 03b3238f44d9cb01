#include <algorithm>

#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

// A team, or else a car's id. 0 if nobody has scored.
std::uint32_t leader_of(const Vehicles& vehicles, const Drivers& drivers,
                        const Progress& progress) {
  if (progress.captures == 0) return 0;
  const std::vector<Score>& teams = progress.team_scores;
  if (!teams.empty()) return teams[1].beats(teams[0]) ? 2 : 1;
  const auto leader = std::ranges::min_element(drivers, &Score::beats, &Driver::score);
  if (leader == drivers.end() || leader->score.flags == 0) return 0;
  return vehicles[leader - drivers.begin()].body.id;
}

// The phase is Won if any player has won.
void end_match(const Vehicles& vehicles, const Drivers& drivers, Progress& progress,
               Players& players) {
  progress.winner = leader_of(vehicles, drivers, progress);
  progress.phase = wire::Phase::Lost;
  for (Player& player : players) {
    const std::optional<CarIndex> car = car_in_seat(drivers, player.seat);
    if (player.seat == kNoPlayer || !car) continue;
    player.team = drivers[*car].team;
    player.has_won =
        progress.winner == (player.team != kNoTeam ? player.team : vehicles[*car].body.id);
    if (player.has_won) progress.phase = wire::Phase::Won;
  }
}

}  // namespace

void keep_score(const Setup& setup, const Vehicles& vehicles, const Events& events,
                Progress& progress, Players& players, Drivers& drivers) {
  ++progress.tick;
  if (progress.phase != wire::Phase::Running) return;
  if (progress.countdown > 0) {
    --progress.countdown;
    return;
  }
  ++progress.elapsed;
  const auto hit_a_car = [&](const physics::Vehicle& vehicle) {
    return vehicle.impact.other != kNoEntity && find_car(vehicles, vehicle.impact.other);
  };
  progress.car_contacts += std::ranges::count_if(vehicles, hit_a_car);

  std::uint32_t highest = 0;
  for (const Event& event : events) {
    const std::optional<CarIndex> car = find_car(vehicles, event.car);
    if (!car) continue;
    Driver& driver = drivers[*car];
    const auto player = driver.seat == kNoPlayer
                            ? players.end()
                            : std::ranges::find(players, driver.seat, &Player::seat);
    if (event.kind == Event::Kind::impact && player != players.end() && hit_a_car(vehicles[*car]))
      ++player->crashes;
    if (event.kind != Event::Kind::capture) continue;
    ++progress.captures;
    if (player != players.end()) ++player->flags;
    driver.score.add_one(progress.tick);
    if (driver.team != kNoTeam) progress.team_scores[driver.team - 1].add_one(progress.tick);
    highest = std::max(
        highest,
        (driver.team != kNoTeam ? progress.team_scores[driver.team - 1] : driver.score).flags);
  }
  const Rules& rules = setup.rules;
  if ((rules.score_to_win > 0 && highest >= rules.score_to_win) ||
      progress.elapsed >= to_ticks(rules.duration_s)) {
    end_match(vehicles, drivers, progress, players);
  }
}

}  // namespace redoubt::rally
