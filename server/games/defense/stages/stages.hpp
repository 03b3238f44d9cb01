// The stages of a tick, in order. Each is defined in the file named after its row in tick.cpp.
#pragma once

#include "server/games/defense/world.hpp"

namespace redoubt::defense {

// Validates and applies each command in order.
void apply_commands(const Setup& setup, const Inbox& inbox, const Horde& horde, Progress& progress,
                    Players& players, Structures& structures, Bodies& bodies, Ids& ids, Mode& mode,
                    Lanes& lanes, CommandResults& results, StructureChanges& changes);

// Sorts structures and bodies into partitions, counts the soldiers in each, works out boosts, and
// lists what should be carved from the navmesh.
void index_world(const Setup& setup, const Progress& progress, const CommandResults& results,
                 const Players& players, const Structures& structures, const Bodies& bodies,
                 const Horde& horde, const Mode& mode, const Routes& routes, Sites& sites,
                 Boosts& boosts, Traffic& traffic, Census& census, Obstacles& obstacles,
                 Fork& fork);

// Each loaded tower picks a target.
void aim_towers(const Setup& setup, const Progress& progress, const Routes& routes,
                const Structures& structures, const Sites& sites, const Boosts& boosts,
                const Traffic& traffic, const Census& census, const Horde& horde, TowerShots& shots,
                Fork& fork);

// Steers, separates and moves every soldier.
void march_horde(const Setup& setup, const Progress& progress, const Routes& routes,
                 const Sites& sites, const Traffic& traffic, const Census& census, Horde& horde,
                 Halos& halos, Departures& departures, Casualties& casualties, Shoves& shoves,
                 Strikes& strikes, Fork& fork);

// Each vehicle sets its velocity along its route, and shoots at the nearest structure.
void drive_vehicles(const Setup& setup, const Progress& progress, const Routes& routes,
                    const Sites& sites, const Traffic& traffic, Bodies& bodies, VehicleShots& shots,
                    Fork& fork);

void step_bodies(const Sites& sites, Bodies& bodies, physics::Simulation& simulation, Fork& fork);

// Rebuilds the tiles whose obstacles changed, in the movement meshes and in the lanes that builds
// are validated against.
void rebuild_tiles(const Setup& setup, const Obstacles& obstacles, Carvers& carvers, Totals& totals,
                   Fork& fork);
void update_lanes(const Obstacles& obstacles, Lanes& lanes, Fork& fork);

// Continues the field solves, each on the navmesh as it was when that solve began.
void solve_routes(Routers& routers, Fork& fork);

// Applies bullets, blasts and shoves to soldiers and bodies.
void resolve_combat(const Setup& setup, const Progress& progress, const TowerShots& shots,
                    const Shoves& shoves, const Traffic& traffic, const Census& census,
                    Horde& horde, Bodies& bodies, Harm& harm, Departures& departures,
                    Casualties& casualties, Throws& throws, Fork& fork);

// Reloads the towers that fired, and damages the structures that were hit.
void damage_structures(const Setup& setup, const Progress& progress, const TowerShots& tower_shots,
                       const VehicleShots& vehicle_shots, const Strikes& strikes,
                       Structures& structures, StructureChanges& changes, Events& events);

// Creates and destroys bodies, in a fixed order.
void commit_bodies(const Setup& setup, const Progress& progress, const Routes& routes,
                   const TowerShots& shots, const Throws& throws, Bodies& bodies, Horde& horde,
                   Ids& ids, Casualties& casualties, Fork& fork);

// Moves soldiers between partitions, drops the dead, and puts newly solved routes into use.
void hand_over(const Setup& setup, const Carvers& carvers, const Census& census, Horde& horde,
               Departures& departures, Migrants& migrants, Routers& routers, Routes& routes,
               Fork& fork);

// Pays bounties, damages the base, advances the clock and decides the match.
void keep_score(const Setup& setup, const Casualties& casualties, const Harm& harm,
                const TowerShots& shots, const Mode& mode, Progress& progress, Players& players,
                Totals& totals, Events& events);

// Runs the script's hooks for what has happened in this tick, and its timers.
void run_script(const Routes& routes, const Structures& structures, const Totals& totals,
                const Casualties& casualties, const StructureChanges& changes, Setup& setup,
                Script& script, Progress& progress, Players& players, Horde& horde, Bodies& bodies,
                Mode& mode, Boosts& boosts, Splits& splits, Events& events);

// Spawns the enemies that are due and those that others split into, or tops up a steady load.
void spawn_enemies(const Setup& setup, const Routes& routes, const Structures& structures,
                   const Casualties& casualties, const Splits& splits, Progress& progress,
                   Players& players, Horde& horde, Bodies& bodies, Ids& ids, Totals& totals,
                   Mode& mode, Events& events, Fork& fork);

void capture_scene(const Progress& progress, const Players& players, const Structures& structures,
                   const Horde& horde, const Bodies& bodies, const Events& events, const Mode& mode,
                   const Boosts& boosts, Output& output, Fork& fork);
void publish_scene(Output& output, Fork& fork);

}  // namespace redoubt::defense
