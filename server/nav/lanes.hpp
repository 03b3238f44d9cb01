// Answers at once whether a set of obstacles would leave a way from every start to the goal.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/nav/carver.hpp"
#include "server/nav/survey.hpp"

namespace redoubt::nav {

// It carves the same voxels as the Router's mesh, so the two always agree, but it solves no field
// and never waits for one. The answer depends on the obstacles alone.
class Lanes {
 public:
  Lanes(std::shared_ptr<const Bake> bake, Vec3 goal, std::vector<Vec3> starts);

  // Obstacles are sorted by id. The cost is that of the difference from the last call.
  [[nodiscard]] bool stay_open(std::span<const Obstacle> obstacles);

 private:
  bool search();

  Carver carver_;
  Vec3 goal_;
  std::vector<Vec3> starts_;
  // The tiles crossed by the ways last found. Changes elsewhere cannot close them.
  std::vector<bool> on_a_way_;
  bool open_ = false;
  Flood flood_;
};

}  // namespace redoubt::nav
