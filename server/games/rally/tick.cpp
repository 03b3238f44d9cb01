// The table of contents of the game. A tick equals running these rows in order.

#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {

const std::vector<engine::Stage<World>>& tick_stages() {
  using engine::reads;
  using engine::writes;
  using physics::VehicleSimulation;
  using stream::Broadcaster;
  const engine::StageMaker<World> stage;

  // clang-format off
  static const std::vector<engine::Stage<World>> stages{
    stage("inputs",   apply_commands, reads<Setup, Commands>,
                                      writes<Progress, Ids, Players, Inputs, Vehicles, Drivers, Cars, Plans, Results, Events>),
    stage("index",    index_world,    reads<Setup, Vehicles, Flags>,
                                      writes<Index>),

    stage("targets",  find_flags,     reads<Setup, Progress, Index, Vehicles, Drivers, Flags>,
                                      writes<Plans>),
    stage("paths",    find_paths,     reads<Setup, Progress, Index, Vehicles, Drivers>,
                                      writes<Plans, PathRequests>),
    stage("steering", steer_cars,     reads<Setup, Progress, Index, Inputs, Drivers>,
                                      writes<Plans, Cars, Vehicles>),
    stage("physics",  step_bodies,    reads<Setup>,
                                      writes<Vehicles, Crates, VehicleSimulation, Events>),
    stage("rescue",   rescue_cars,    reads<Setup, Progress, Index, Drivers>,
                                      writes<Vehicles, Cars, Plans, Distress, Events>),

    stage("pickups",  take_flags,     reads<Setup, Progress, Index, Vehicles>,
                                      writes<Flags, Drivers, Claims, Events>),
    stage("flags",    add_flags,      reads<Setup, Progress, Index>,
                                      writes<Flags, Ids>),
    stage("scores",   keep_score,     reads<Setup, Vehicles, Events>,
                                      writes<Progress, Players, Drivers>),
    stage("radar",    scan_radar,     reads<Vehicles, Drivers, Flags>,
                                      writes<Radar>),

    stage("capture",  capture_scene,  reads<Progress, Vehicles, Drivers, Cars, Crates, Flags, Events>,
                                      writes<Broadcaster>),
    stage("publish",  publish_scene,  reads<>,
                                      writes<Broadcaster>),
  };
  // clang-format on
  return stages;
}

}  // namespace redoubt::rally
