// Prepares the next navmesh and field in the background of a tick, while walkers use the last ones.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/nav/carver.hpp"
#include "server/nav/field.hpp"

namespace redoubt::nav {

// What walkers use: a mesh, and the field that was solved on it.
struct Routes {
  std::vector<Obstacle> obstacles;  // those carved out of this mesh, by id
  Mesh mesh;
  Field field;

  [[nodiscard]] const Heading& heading(PolygonRef ref) const { return field[mesh.number_of(ref)]; }
};

// A cycle is carve, solve_step until ready, and hand_over. The mesh is frozen meanwhile, and later
// changes wait for the next cycle. Steps are budgeted by count, so a cycle is the same on any
// machine.
class Router {
 public:
  // No solve takes more, so a change that just misses one cycle is walked on within six ticks.
  static constexpr std::size_t kMaxSteps = 3;

  Router(std::shared_ptr<const Bake> bake, Vec3 goal);

  // Starts a cycle, if none is under way and the obstacles have changed. Returns the tiles rebuilt.
  std::size_t carve(std::span<const Obstacle> wanted, Fork& fork);
  void solve_step();
  // Ends the cycle, if the field is solved. Returns the tiles in which polygon numbers have
  // changed.
  std::span<const PartitionId> hand_over(Routes& routes);

  [[nodiscard]] bool busy() const { return busy_; }
  [[nodiscard]] RouterRecord record(const Routes& routes) const;
  // From an empty record, this gives the routes of the bare map.
  void restore(const RouterRecord& record, Routes& routes, Fork& fork);

 private:
  Carver carver_;
  Vec3 goal_;
  FieldSolver solver_;
  Field field_;
  std::uint32_t steps_solved_ = 0;
  bool busy_ = false;
};

}  // namespace redoubt::nav
