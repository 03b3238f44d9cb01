// A simulation with its bodies, and the shapes and terrains that the physics tests share.
#pragma once

#include <functional>
#include <vector>

#include "server/physics/simulation.hpp"
#include "shared/core/random.hpp"

namespace redoubt::physics::test {

// NOLINTBEGIN(readability-identifier-naming): they are used as plain constants.
enum : ShapeId {
  kCrate,
  kBall,
  kVehicle,
  kWreck,
  kSoldier,
  kPebble,
  kRestlessCrate,
  kHeavyBall,
  kPuck,  // a crate without friction
  kRubberBall,
  kShell,
};
// NOLINTEND(readability-identifier-naming)

[[nodiscard]] const std::vector<Shape>& shapes();

// Where four partitions meet, and a place far from any border.
inline constexpr Vec2 kCorner{128, 128};
inline constexpr Vec2 kInland{96, 96};

[[nodiscard]] terrain::Terrain field(float side_m, const std::function<float(Vec2)>& height_m);
[[nodiscard]] terrain::Terrain flat_field(float side_m = 256);
[[nodiscard]] terrain::Terrain hills(float side_m = 256);
// Adds a level square of no thickness, cut into tiles.
void add_floor(terrain::Mesh& mesh, Vec3 corner, float side_m, int tiles);
[[nodiscard]] terrain::Terrain mesh_floors(float side_m, std::initializer_list<float> heights_m);

[[nodiscard]] Vec3 any_direction(Random& random);
[[nodiscard]] bool identical(const std::vector<Body>& a, const std::vector<Body>& b);
[[nodiscard]] Fixture tower(EntityId id, Vec2 centre, float height_m = 3);

struct Yard {
  explicit Yard(terrain::Terrain map = flat_field(), int substeps = 1);

  Body& add(ShapeId shape, Vec3 position, Vec3 velocity = {});
  // Tumbling, at up to 30 m/s in any direction.
  Body& throw_in(ShapeId shape, Vec3 position, Random& random);
  // Adds a 5x5x5 stack.
  void add_stack(ShapeId shape, Vec2 centre, float gap_m = 0);

  void run(int ticks);
  void step(Fork& fork) { simulation.step(bodies, fixtures, fork); }

  terrain::Terrain terrain;
  Simulation simulation;
  std::vector<Body> bodies;
  std::vector<Fixture> fixtures;
  EntityId next_id = 1;
};

}  // namespace redoubt::physics::test
