// Solves the next field in the background of a few ticks, while walkers use the last one.
#pragma once

#include <cstdint>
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

  // The length of the route to the goal, or kNoRoute.
  [[nodiscard]] float distance_from(Place place) const {
    const Heading& way = heading(place.ref);
    return distance(place.at, way.anchor) + way.anchor_to_goal_m;
  }
};

// Call solve_step and then hand_over in every tick. A solve has its own version of the mesh, so the
// carver goes on meanwhile. Steps are budgeted by count, so a solve is the same on any machine.
class Router {
 public:
  // The most steps of a solve after a solid obstacle has changed, so that a change that just misses
  // one takes effect within six ticks.
  static constexpr std::size_t kMaxSteps = 3;
  // Rubble settles and breaks all the time in a large battle, and walkers get past it unaided. So a
  // solve for rubble alone may take this many smaller steps, and gives way to the other kind.
  static constexpr std::size_t kMaxRubbleSteps = 31;

  explicit Router(Vec3 goal) : goal_(goal) {}

  void solve_step();
  // Puts a finished solve into use, and begins the next if the carver has changed since. Returns
  // the tiles of `routes` in which polygon numbers have changed, in ascending order.
  std::span<const PartitionId> hand_over(const Carver& carver, Routes& routes);

  [[nodiscard]] bool busy() const { return busy_; }
  [[nodiscard]] RouterRecord record(const Carver& carver, const Routes& routes) const;
  // From an empty record, this gives the routes of the bare map.
  void restore(const RouterRecord& record, Carver& carver, Routes& routes);

 private:
  void begin(const Carver& carver, const Routes& routes);

  Vec3 goal_;
  FieldSolver solver_;
  Routes next_;
  std::vector<PartitionId> renumbered_;
  std::uint64_t begun_version_ = 0;  // of the carver
  std::uint32_t steps_solved_ = 0;
  bool busy_ = false;
  bool is_for_rubble_ = false;
};

}  // namespace redoubt::nav
