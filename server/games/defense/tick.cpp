// The table of contents of the game. A tick equals running these rows in order. Rows that share no
// written data may overlap, and the engine works out which from the declarations.

#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

const std::vector<engine::Stage<World>>& tick_stages() {
  using engine::reads;
  using engine::writes;
  using physics::Simulation;
  const engine::StageMaker<World> stage;

  // clang-format off
  static const std::vector<engine::Stage<World>> stages{
    stage("commands", apply_commands,  reads<Setup, Inbox, Horde>,
                                       writes<Progress, Players, Structures, Bodies, Ids, Mode, Lanes, CommandResults, StructureChanges>),
    stage("index",    index_world,     reads<Setup, Progress, CommandResults, Players, Structures, Bodies, Horde, Mode, Routes>,
                                       writes<Sites, Boosts, Traffic, Census, Obstacles>),

    // Parallel chains. Each reads the others' data only through the index.
    stage("towers",   aim_towers,      reads<Setup, Progress, Routes, Structures, Sites, Boosts, Traffic, Census, Horde>,
                                       writes<TowerShots>),
    stage("ai",       march_horde,     reads<Setup, Progress, Routes, Sites, Traffic, Census>,
                                       writes<Horde, Halos, Departures, Casualties, Shoves, Strikes>),
    stage("vehicles", drive_vehicles,  reads<Setup, Progress, Routes, Sites, Traffic>,
                                       writes<Bodies, VehicleShots>),
    stage("physics",  step_bodies,     reads<Sites>,
                                       writes<Bodies, Simulation>),
    stage("navmesh",  rebuild_tiles,   reads<Setup, Obstacles>,
                                       writes<Carvers, Totals>),
    stage("lanes",    update_lanes,    reads<Obstacles>,
                                       writes<Lanes>),
    stage("routes",   solve_routes,    reads<>,
                                       writes<Routers>),

    stage("combat",   resolve_combat,  reads<Setup, Progress, TowerShots, Shoves, Traffic, Census>,
                                       writes<Horde, Bodies, Harm, Departures, Casualties, Throws>),
    stage("siege",    damage_structures, reads<Setup, Progress, TowerShots, VehicleShots, Strikes>,
                                       writes<Structures, StructureChanges, Events>),
    stage("commit",   commit_bodies,   reads<Setup, Progress, Routes, TowerShots, Throws>,
                                       writes<Bodies, Horde, Ids, Casualties>),
    stage("handover", hand_over,       reads<Setup, Carvers, Census>,
                                       writes<Horde, Departures, Migrants, Routers, Routes>),
    stage("score",    keep_score,      reads<Setup, Casualties, Harm, TowerShots, Mode>,
                                       writes<Progress, Players, Totals, Events>),
    stage("script",   run_script,      reads<Routes, Structures, Totals, Casualties, StructureChanges>,
                                       writes<Setup, Script, Progress, Players, Horde, Bodies, Mode, Boosts, Splits, Events>),
    stage("waves",    spawn_enemies,   reads<Setup, Routes, Structures, Casualties, Splits>,
                                       writes<Progress, Players, Horde, Bodies, Ids, Totals, Mode, Events>),

    stage("capture",  capture_scene,   reads<Progress, Players, Structures, Horde, Bodies, Events, Mode, Boosts>,
                                       writes<Output>),
    stage("publish",  publish_scene,   reads<>,
                                       writes<Output>),
  };
  // clang-format on
  return stages;
}

}  // namespace redoubt::defense
