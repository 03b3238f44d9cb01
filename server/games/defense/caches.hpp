// Lookup structures derived from the state. None of them is hashed or saved.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "server/engine/bins.hpp"
#include "server/games/defense/rules.hpp"
#include "server/games/defense/state.hpp"
#include "server/nav/lanes.hpp"
#include "server/nav/router.hpp"

namespace redoubt::defense {

// One for each size of enemy.
template <class T>
struct BySize {
  T foot;
  T vehicle;
};

using Routes = BySize<nav::Routes>;
using Carvers = BySize<nav::Carver>;
using Routers = BySize<nav::Router>;
using Obstacles = BySize<std::vector<nav::Obstacle>>;

struct Lanes : BySize<nav::Lanes> {
  std::vector<nav::Obstacle> proposal;
};

// A structure as it stood after this tick's commands.
struct Site : Structure {
  std::uint32_t row = 0;
};

// The reach of a frost tower.
struct SlowArea {
  Vec2 centre;
  float range_m = 0;
  float speed_share = 1;
  Targets targets = Targets::ground;

  // Slow effects do not stack: the strongest applies.
  [[nodiscard]] float share_at(Vec2 point, bool flyer) const {
    return reaches(targets, flyer) && length_squared(point - centre) < square(range_m) ? speed_share
                                                                                       : 1;
  }
};

struct Sites {
  explicit Sites(std::size_t partitions) : bins(partitions), slow_areas(partitions) {}

  // The nearest to the point, or nullptr if none is within reach.
  [[nodiscard]] const Site* nearest(const PartitionGrid& grid, Vec3 point, float reach_m) const;

  engine::Bins<Site> bins;
  engine::Bins<SlowArea> slow_areas;  // in every partition that each reaches
  std::vector<physics::Fixture> fixtures;
};

// Something that soldiers cannot walk through and the navmesh may not show, as seen from above: a
// body, or a structure so new that it is not carved yet.
struct Hull {
  static constexpr std::uint32_t kNoBody = UINT32_MAX;

  std::uint32_t body_row = kNoBody;
  Vec2 centre;
  Vec2 forward{0, 1};
  float half_length_m = 0;
  float half_width_m = 0;
  float bottom_y = 0;
  float top_y = 0;
  Vec2 velocity;
  float mass_kg = 0;
  bool breakable = false;

  [[nodiscard]] float reach_m() const { return half_length_m + half_width_m; }
};

struct Vehicle {
  EntityId id = kNoEntity;
  std::uint32_t row = 0;
  Vec3 position{};
  Vec2 forward;
  Vec2 velocity;
  float health = 0;
  bool flies = false;
};

// A copy of the bodies from the last tick, which stages can read while physics moves them.
struct Traffic {
  explicit Traffic(std::size_t partitions) : hulls(partitions), vehicles(partitions) {}

  engine::Bins<Hull> hulls;        // in every partition that each reaches
  engine::Bins<Vehicle> vehicles;  // in the one that holds its centre
  std::size_t shells = 0;
};

// The soldiers of one partition who are near enough to its border to jostle those across it.
struct alignas(64) Halo {
  enum Side : std::uint8_t { low_x, high_x, low_z, high_z };

  std::array<std::vector<Vec3>, 4> sides;
};
using Halos = std::vector<Halo>;

}  // namespace redoubt::defense
