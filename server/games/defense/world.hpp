// Everything that the stages of one match read and write, each piece named by its type.
#pragma once

#include <tuple>
#include <vector>

#include "server/engine/stage.hpp"
#include "server/games/defense/caches.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/publisher.hpp"
#include "server/games/defense/script/script.hpp"
#include "server/games/defense/setup.hpp"
#include "server/physics/simulation.hpp"

namespace redoubt::defense {

struct Output {
  Publisher* publisher = nullptr;
};

struct World {
  World(Setup match_setup, Publisher* publisher);

  [[nodiscard]] BySize<nav::RouterRecord> record_routes() const;
  void restore_routes(const nav::RouterRecord& foot, const nav::RouterRecord& vehicle);

  template <class Data>
  Data& get() {
    return std::get<Data&>(
        std::tie(setup, state.progress, state.players, state.structures, state.horde, state.bodies,
                 state.ids, state.totals, routes, carvers, routers, obstacles, lanes, simulation,
                 sites, traffic, census, halos, inbox, results, tower_shots, vehicle_shots, strikes,
                 shoves, casualties, departures, migrants, throws, harm, events, output, state.mode,
                 script, boosts, structure_changes, splits));
  }

  Setup setup;  // its rules are those in force, with the script's changes
  std::size_t partitions = setup.level->grid.count();
  State state;

  Script script{setup};
  Routes routes;
  Carvers carvers;
  Routers routers;
  Obstacles obstacles;
  Lanes lanes;
  physics::Simulation simulation;
  Sites sites{partitions};
  Boosts boosts;
  Traffic traffic{partitions};
  Census census;
  Halos halos{partitions};

  Inbox inbox;
  CommandResults results;
  StructureChanges structure_changes;
  TowerShots tower_shots;
  VehicleShots vehicle_shots{partitions};
  Strikes strikes{partitions};
  Shoves shoves{partitions};
  Casualties casualties{partitions + 1};  // the last list is for bodies
  Splits splits;
  Departures departures{partitions};
  Migrants migrants{partitions};
  Throws throws{partitions};
  Harm harm{partitions};
  Events events;
  Output output;
};

// The rows of tick.cpp.
[[nodiscard]] const std::vector<engine::Stage<World>>& tick_stages();

}  // namespace redoubt::defense
