#include <algorithm>

#include "server/games/rally/stages/stages.hpp"
#include "server/games/rally/starting_grid.hpp"
#include "server/games/rally/wire/messages.hpp"

namespace redoubt::rally {
namespace {

constexpr Tick kHornTicks = kTicksPerSecond / 3;

// Which car each seat drives.
struct Seating {
  const Setup& setup;
  Ids& ids;
  Fleet fleet;

  [[nodiscard]] Team team_with_fewer_players() const {
    if (!setup.rules.teams) return kNoTeam;
    const auto players_in = [&](Team team) {
      return std::ranges::count_if(fleet.drivers, [&](const Driver& driver) {
        return driver.seat != kNoPlayer && driver.team == team;
      });
    };
    return players_in(1) <= players_in(2) ? 1 : 2;
  }

  [[nodiscard]] Vec3 free_site(Team team) const {
    const Course& course = setup.course;
    Random random(setup.seed, ids.last);
    const Vec3 wanted = team != kNoTeam ? course.home_of(team) : setup.random_site(random);
    const auto is_free = [&](std::uint32_t site) {
      return std::ranges::none_of(fleet.vehicles, [&](const physics::Vehicle& vehicle) {
        return glm::distance(vehicle.body.position, course.sites[site]) < kSiteSpacingM - 1;
      });
    };
    return course
        .sites[course.site_index.nearest(wanted, PointIndex::kAnywhereM, is_free).value_or(0)];
  }

  // The player takes over the team's AI car that has done worst, or else gets a new one.
  void seat(PlayerId seat, Team team, Score score) const {
    std::optional<CarIndex> car;
    for (CarIndex i = 0; i < fleet.drivers.size(); ++i) {
      const Driver& driver = fleet.drivers[i];
      if (driver.seat != kNoPlayer || driver.team != team) continue;
      if (!car || fleet.drivers[*car].score.beats(driver.score)) car = i;
    }
    if (!car) car = fleet.add(setup, ids.next(), team, free_site(team));
    fleet.drivers[*car].seat = seat;
    fleet.drivers[*car].score = score;
  }

  // The AI takes over, unless the rules have no place for the car.
  void unseat(CarIndex car) const {
    if (fleet.drivers.size() > setup.rules.cars) return fleet.remove(car);
    fleet.drivers[car].seat = kNoPlayer;
    fleet.drivers[car].score = {};
    fleet.plans[car] = {};
  }

  // Gives a car to each player who has a seat, and to nobody else.
  void follow(const Players& players, PlayerId changed, bool is_new_holder, Tick tick) const {
    const auto player = std::ranges::find(players, changed, &Player::seat);
    const std::optional<CarIndex> car = car_in_seat(fleet.drivers, changed);
    if (car && is_new_holder) unseat(*car);
    if (player != players.end() && (!car || is_new_holder)) {
      seat(changed, team_with_fewer_players(), {player->flags, tick});
    }
  }
};

game::ParticipantId holder_of(const Players& players, PlayerId seat) {
  const auto player = std::ranges::find(players, seat, &Player::seat);
  return player != players.end() ? player->participant : UINT32_MAX;
}

game::CommandResult act(const game::Command& command, const Progress& progress,
                        const Seating& seating, Players& players, Events& events) {
  using wire::Refusal;
  const auto player = std::ranges::find(players, command.player, &Player::seat);
  const std::optional<CarIndex> car = car_in_seat(seating.fleet.drivers, command.player);
  if (player == players.end() || !car)
    return {command.sequence, Refusal::NotAPlayer, "You have no car."};
  const std::optional<Verb> verb = read_verb(*command.payload());
  if (!verb) return {command.sequence, Refusal::NotAllowed, "That is no command."};

  if (*verb == Verb::horn) {
    if (progress.tick < player->horn_free_at)
      return {command.sequence, Refusal::TooFast, "The horn is still sounding."};
    player->horn_free_at = progress.tick + kHornTicks;
    const physics::Body& body = seating.fleet.vehicles[*car].body;
    events.push_back({Event::Kind::horn, body.id, body.position});
    return {command.sequence};
  }
  const Team team = seating.fleet.drivers[*car].team;
  if (team == kNoTeam) return {command.sequence, Refusal::NotAllowed, "These rules have no teams."};
  if (progress.phase != wire::Phase::Preparing) {
    return {command.sequence, Refusal::AlreadyStarted,
            "Teams are fixed once the match has started."};
  }
  seating.unseat(*car);
  seating.seat(command.player, team == 1 ? 2 : 1, {});
  return {command.sequence};
}

}  // namespace

void apply_commands(const Setup& setup, const Commands& commands, Progress& progress, Ids& ids,
                    Players& players, Inputs& inputs, Vehicles& vehicles, Drivers& drivers,
                    Cars& cars, Plans& plans, Results& results, Events& events) {
  results.clear();
  events.clear();
  const Seating seating{setup, ids, {vehicles, drivers, cars, plans}};
  for (const game::Command& command : commands) {
    if (command.player >= kSeats) continue;
    const bool has_started = progress.phase != wire::Phase::Preparing;
    if (const auto* input = std::get_if<game::Input>(&command.action)) {
      inputs.seats[command.player] = read_controls(input->data);
    } else if (std::holds_alternative<game::Action>(command.action)) {
      results.push_back(act(command, progress, seating, players, events));
    } else {
      std::array<game::ParticipantId, kSeats> before{};
      for (PlayerId seat = 0; seat < kSeats; ++seat) before[seat] = holder_of(players, seat);
      game::apply_seat_change(players, command, has_started);
      for (PlayerId seat = 0; seat < kSeats; ++seat) {
        seating.follow(players, seat, holder_of(players, seat) != before[seat], progress.tick);
      }
      if (std::holds_alternative<game::Start>(command.action) && !has_started) {
        progress.phase = wire::Phase::Running;
      }
    }
  }
}

}  // namespace redoubt::rally
