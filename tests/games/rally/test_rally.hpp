// A rally whose state a test may arrange by hand.
#pragma once

#include <map>

#include "server/content/content.hpp"
#include "server/engine/stored_state.hpp"
#include "server/games/rally/game.hpp"
#include "server/games/rally/rally.hpp"
#include "server/games/rally/starting_grid.hpp"
#include "server/games/rally/wire/messages.hpp"
#include "server/terrain/generate.hpp"
#include "shared/core/check.hpp"

namespace redoubt::rally {

inline std::shared_ptr<const Course> course_on(terrain::Terrain terrain) {
  SerialFork fork;
  return Course::bake({"field", "field", std::move(terrain)}, fork).value();
}

// Level, 256 m along z and 96 m along x.
inline const Course& plain() {
  static const auto course = course_on(terrain::flat_ground({96, 256}));
  return *course;
}

inline const Course& bundled(const std::string& name) {
  static std::map<std::string, std::shared_ptr<const Course>> baked;
  SerialFork fork;
  if (!baked.contains(name)) {
    baked[name] =
        Course::bake(content::load_map(name, game_type().own_maps()).value(), fork).value();
  }
  return *baked[name];
}

struct TestRally {
  // The players are seated, and the countdown has run out. There is no AI unless the rules have
  // cars.
  explicit TestRally(Rules rules = {.cars = 0, .flags = 0}, PlayerId players = 1,
                     const Course& course = plain())
      : match({course, std::move(rules)}) {
    for (PlayerId seat = 0; seat < players; ++seat) command(seat, game::Join{seat + 1U});
    command(0, game::Start{});
    while (!state().progress.is_racing()) run(1);
  }

  game::CommandResult command(PlayerId seat, decltype(game::Command::action) action) {
    match.tick(std::array{game::Command{seat, 1, std::move(action)}}, engine::kSerial);
    return match.result_of(1);
  }

  void run(Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) match.tick({}, engine::kSerial);
  }

  void drive(const Controls& controls, float seconds, PlayerId seat = 0) {
    command(seat, game::Input{write_controls(controls)});
    run(to_ticks(seconds) - 1);
  }

  template <class Change>
  void arrange(Change change) {
    State copy = state();
    change(copy);
    REDOUBT_CHECK(match.restore(engine::save_state(copy)).has_value());
  }

  void put(PlayerId seat, Vec2 at, Vec2 heading = {0, 1}, float speed_mps = 0) {
    arrange([&](State& s) {
      physics::Vehicle& vehicle = s.vehicles[car_of(seat)];
      place(vehicle, at_height(at, 0), heading);
      vehicle.body.position.y = kRideHeightM;
      vehicle.body.velocity = at_height(heading * speed_mps, 0);
    });
  }

  void put_flag(Vec2 at) {
    arrange([&](State& s) { s.flags.list.push_back({s.ids.next(), at_height(at, 0)}); });
  }

  [[nodiscard]] const State& state() const { return match.state(); }
  [[nodiscard]] CarIndex car_of(PlayerId seat) const {
    return car_in_seat(state().drivers, seat).value();
  }
  [[nodiscard]] const physics::Body& body(PlayerId seat = 0) const {
    return state().vehicles[car_of(seat)].body;
  }
  [[nodiscard]] const Driver& driver(PlayerId seat = 0) const {
    return state().drivers[car_of(seat)];
  }

  Game match;
};

}  // namespace redoubt::rally
