// Answers immediately whether one more obstacle would leave a path from every start to the goal.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/nav/carver.hpp"

namespace redoubt::nav {

// It carves the same voxels as the walkers' mesh, so the two always agree, but it solves no field
// and never waits for one. Lists of obstacles are sorted by id.
class Lanes {
 public:
  Lanes(std::shared_ptr<const Bake> bake, Vec3 goal, std::vector<Vec3> starts);

  // Whether the paths stay open with these obstacles. The last is the new one. The others must
  // leave them open, and each must have been admitted, or predate forget().
  [[nodiscard]] bool admit(std::span<const Obstacle> obstacles);
  // Carves ahead of need, so that the next answer is quick. It changes no answer.
  void catch_up(std::span<const Obstacle> obstacles, Fork& fork);
  void forget() { on_a_path_.clear(); }

 private:
  struct Visit {
    PolygonRef parent;
    std::uint32_t search = 0;  // the last search that visited it
  };

  struct Lead {
    float to_goal_m2;
    PolygonRef ref;
  };

  [[nodiscard]] bool is_bypassed(std::span<const Obstacle> obstacles);
  bool find_ways();
  bool find_path(PolygonRef start, std::uint32_t search);

  Carver carver_;
  Vec3 goal_;
  std::vector<Vec3> starts_;
  // By tile, whether a known path crosses it; a change elsewhere cannot block one. Empty while no
  // paths are known.
  std::vector<bool> on_a_path_;
  std::vector<Visit> visits_;  // by polygon number
  std::vector<Lead> leads_;    // a heap
};

}  // namespace redoubt::nav
