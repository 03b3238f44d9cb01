// Steps rigid bodies in one Bullet world per occupied partition, with seams that do not show.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/physics/body.hpp"
#include "server/terrain/terrain.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::physics {

// A terrain made ready for collisions. Immutable, so every match on a map shares one.
class Scenery;
[[nodiscard]] std::shared_ptr<const Scenery> make_scenery(
    std::shared_ptr<const terrain::Terrain> terrain);

class Simulation {
 public:
  Simulation(std::shared_ptr<const Scenery> scenery, std::vector<Shape> shapes, int substeps = 1);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  // Advances the bodies by one tick. Fixtures are sorted by id. The result does not depend on how
  // the fork spreads its tasks.
  void step(std::span<Body> bodies, std::span<const Fixture> fixtures, Fork& fork);

  // Forgets all that is not in the plain data, such as cached contacts. From here on it steps bit
  // for bit as a new Simulation would.
  void reset();

 private:
  class Worlds;
  std::unique_ptr<Worlds> worlds_;
};

}  // namespace redoubt::physics
