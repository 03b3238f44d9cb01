// A map made ready for play. It is immutable, so every match on the map shares one.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/terrain/map.hpp"
#include "shared/core/fork.hpp"
#include "shared/core/grid.hpp"
#include "shared/core/result.hpp"

namespace redoubt::nav {
struct Bake;
}
namespace redoubt::physics {
class Scenery;
}

namespace redoubt::defense {

// An enemy this near the base's centre has arrived. Nothing is built inside either radius.
inline constexpr float kBaseRadiusM = 4;
inline constexpr float kSpawnRadiusM = 4;

struct Spawn {
  Vec3 at{};
  // Where vehicles enter, if a lane wide enough for them leads from here to the base.
  std::optional<Vec3> vehicles_at;
};

struct Level {
  std::string name;
  std::shared_ptr<const terrain::Terrain> terrain;
  PartitionGrid grid;
  Vec3 base{};
  std::vector<Spawn> spawns;
  std::shared_ptr<const nav::Bake> foot_nav;
  std::shared_ptr<const nav::Bake> vehicle_nav;
  std::shared_ptr<const physics::Scenery> scenery;
  Vec3 vehicle_goal{};  // the nearest that a vehicle can come to the base
  float abyss_y = 0;    // a body below this has fallen off the map
  terrain::Dressing dressing;
  // The map's own markers or those chosen for it, each with a y. Baking with them reproduces this
  // level.
  terrain::Marker base_marker;
  std::vector<terrain::Marker> spawn_markers;
};

// `size_m` is the enemy's radius. Passing over or under the base does not count.
inline bool has_reached_base(const Level& level, Vec3 point, float size_m = 0) {
  return length_squared(flat(point - level.base)) < square(kBaseRadiusM + size_m) &&
         std::abs(point.y - level.base.y) < 2 + size_m;
}

// Called from any thread, one call at a time.
using BakeProgress = std::function<void(std::size_t tiles_done, std::size_t tiles)>;

// Fails if the map has no walkable ground, or if a spawn has no route to the base.
[[nodiscard]] Result<std::shared_ptr<const Level>> bake_level(terrain::Map map, Fork& fork,
                                                              const BakeProgress& progress = {});

}  // namespace redoubt::defense
