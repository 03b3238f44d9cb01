// Lookup structures derived from the state. None of them is hashed or saved.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "server/engine/bins.hpp"
#include "server/engine/outbox.hpp"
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

// Each list is sorted by id. Vehicles shove wrecks aside, so only soldiers route round rubble.
struct Obstacles {
  std::vector<nav::Obstacle> structures;
  std::vector<nav::Obstacle> rubble;
  std::vector<nav::Obstacle> both;
  bool may_have_changed = false;  // in this tick
};

// The number of soldiers in each partition as the tick began, by which forks are cut.
struct Census {
  std::vector<std::uint32_t> soldiers;
  std::vector<PartitionId> occupied;  // ascending
  std::size_t total = 0;

  // For Fork::each over the partitions.
  [[nodiscard]] auto costs(std::size_t soldier_ns, std::size_t partition_ns = 0) const {
    return [=, this](std::size_t id) { return partition_ns + (soldiers[id] * soldier_ns); };
  }
};

struct Lanes : BySize<nav::Lanes> {
  std::vector<nav::Obstacle> proposal;
};

// Where a structure stands.
struct Site {
  std::uint32_t row = 0;
  Vec3 foot{};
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

// A structure that bullets and flame do not pass.
struct Cover {
  EntityId id = kNoEntity;
  Box box;
};

struct Sites {
  explicit Sites(std::size_t partitions)
      : bins(partitions), slow_areas(partitions), cover(partitions) {}

  // The nearest to the point, or nullptr if none is within reach.
  [[nodiscard]] const Site* nearest(const PartitionGrid& grid, Vec3 point, float reach_m) const;

  engine::Bins<Site> bins;
  engine::Bins<SlowArea> slow_areas;  // in every partition that each reaches
  engine::Bins<Cover> cover;
  std::vector<physics::Fixture> fixtures;
  // The count of structures and the last one's id, when they were indexed.
  std::optional<std::pair<std::size_t, EntityId>> indexed;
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
  std::vector<std::uint32_t> shell_rows;
  std::size_t thrown_soldiers = 0;
};

// The soldiers of one partition who are near enough to its border to jostle those across it.
using Halo = std::vector<Vec3>;
using Halos = engine::Outbox<Vec3>;

}  // namespace redoubt::defense
