// Where cars and crates begin, and how a car is put on the course later.
#pragma once

#include "server/games/rally/world.hpp"

namespace redoubt::rally {

// Fails if the course has too few sites for the rules' cars and flags.
[[nodiscard]] Result<> check_room(const Setup& setup);
[[nodiscard]] State starting_state(const Setup& setup);

// Stands the vehicle on a site, at rest.
void place(physics::Vehicle& vehicle, Vec3 site, Vec2 heading);

// The lists that have an entry for each car.
struct Fleet {
  Vehicles& vehicles;
  Drivers& drivers;
  Cars& cars;
  Plans& plans;

  // A car of the AI's, on that site.
  CarIndex add(const Setup& setup, EntityId id, Team team, Vec3 site) const;
  void remove(CarIndex car) const;
};

}  // namespace redoubt::rally
