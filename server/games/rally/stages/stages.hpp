// The stages of a tick, in the order of tick.cpp.
#pragma once

#include "server/engine/stage.hpp"
#include "server/games/rally/world.hpp"

namespace redoubt::rally {

[[nodiscard]] const std::vector<engine::Stage<World>>& tick_stages();

// Seats players in cars, and takes in their inputs and commands.
void apply_commands(const Setup& setup, const Commands& commands, Progress& progress, Ids& ids,
                    Players& players, Inputs& inputs, Vehicles& vehicles, Drivers& drivers,
                    Cars& cars, Plans& plans, Results& results, Events& events);
void index_world(const Setup& setup, const Vehicles& vehicles, const Flags& flags, Index& index,
                 Fork& fork);

// Gives each of the AI's cars its closest flag, or its home if it carries one.
void find_flags(const Setup& setup, const Progress& progress, const Index& index,
                const Vehicles& vehicles, const Drivers& drivers, const Flags& flags, Plans& plans,
                Fork& fork);
// Searches the navmesh for as many of those cars as the budget allows.
void find_paths(const Setup& setup, const Progress& progress, const Index& index,
                const Vehicles& vehicles, const Drivers& drivers, Plans& plans,
                PathRequests& requests, Fork& fork);
// Turns paths and inputs into controls, and controls into forces.
void steer_cars(const Setup& setup, const Progress& progress, const Index& index,
                const Inputs& inputs, const Drivers& drivers, Plans& plans, Cars& cars,
                Vehicles& vehicles, Fork& fork);
void step_bodies(const Setup& setup, Vehicles& vehicles, Crates& crates,
                 physics::VehicleSimulation& simulation, Events& events, Fork& fork);
// Sets right each car that is stuck, on its roof or off the map.
void rescue_cars(const Setup& setup, const Progress& progress, const Index& index,
                 const Drivers& drivers, Vehicles& vehicles, Cars& cars, Plans& plans,
                 Distress& distress, Events& events, Fork& fork);

// Cars take flags, and in teams carry them, lose them and bring them home.
void take_flags(const Setup& setup, const Progress& progress, const Index& index,
                const Vehicles& vehicles, Flags& flags, Drivers& drivers, Claims& claims,
                Events& events, Fork& fork);
// Replaces captured flags.
void add_flags(const Setup& setup, const Progress& progress, const Index& index, Flags& flags,
               Ids& ids);
// Counts captures, runs the clock and ends the match.
void keep_score(const Setup& setup, const Vehicles& vehicles, const Events& events,
                Progress& progress, Players& players, Drivers& drivers);
void scan_radar(const Vehicles& vehicles, const Drivers& drivers, const Flags& flags, Radar& radar,
                Fork& fork);

// These two are in wire/scene.cpp.
void capture_scene(const Progress& progress, const Vehicles& vehicles, const Drivers& drivers,
                   const Cars& cars, const Crates& crates, const Flags& flags, const Events& events,
                   stream::Broadcaster& broadcaster, Fork& fork);
void publish_scene(stream::Broadcaster& broadcaster, Fork& fork);

}  // namespace redoubt::rally
