#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

// A gentler impact is neither heard nor counted.
constexpr float kAudibleMps = 2.5F;

}  // namespace

void step_bodies(const Setup& setup, Vehicles& vehicles, Crates& crates,
                 physics::VehicleSimulation& simulation, Events& events, Fork& fork) {
  simulation.step(vehicles, crates.list, fork);
  std::erase_if(crates.list, [&](const physics::Body& crate) {
    return crate.position.y < setup.course.abyss_y;
  });
  for (const physics::Vehicle& vehicle : vehicles) {
    if (vehicle.impact.speed_mps < kAudibleMps) continue;
    events.push_back(
        {Event::Kind::impact, vehicle.body.id, vehicle.body.position, vehicle.impact.speed_mps});
  }
}

}  // namespace redoubt::rally
