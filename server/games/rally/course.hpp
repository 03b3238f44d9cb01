// A map prepared for driving. It is immutable, and all matches on that map share it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "server/game/game.hpp"
#include "server/games/rally/point_index.hpp"
#include "server/nav/pathfinder.hpp"
#include "server/physics/scenery.hpp"

namespace redoubt::rally {

inline constexpr float kHomeRadiusM = 10;
// Cars, flags and stacks of crates each start on a site of their own, and they are this far apart.
inline constexpr float kSiteSpacingM = 6;

class Course final : public game::Level {
 public:
  // Fails if the map has too little ground to drive on.
  [[nodiscard]] static Result<std::shared_ptr<const Course>> bake(
      const terrain::Map& map, Fork& fork, const game::LoadProgress& progress = {});

  Course(stream::MapInfo map, nav::Pathfinder paths, std::shared_ptr<const physics::Scenery> ground,
         std::vector<Vec3> open_sites);

  [[nodiscard]] Result<std::unique_ptr<game::Game>> create_game(
      const game::Settings& settings) const override;
  [[nodiscard]] std::vector<std::vector<Vec3>> roads() const override;

  [[nodiscard]] Vec2 size_m() const { return map().terrain->size_m; }
  // Teams count from 1.
  [[nodiscard]] Vec3 home_of(int team) const { return map().spawns.at(team - 1); }
  // The nearest site that is accepted. One with no wall or cliff between is preferred.
  [[nodiscard]] std::optional<Vec3> site_near(Vec3 place,
                                              const std::function<bool(Vec3)>& accept) const;

  const nav::Pathfinder pathfinder;
  const std::shared_ptr<const physics::Scenery> scenery;
  // Points on open ground, all connected for a car.
  const std::vector<Vec3> sites;
  PointIndex site_index;
  // Whatever is below this has fallen off the map.
  float abyss_y = 0;
};

}  // namespace redoubt::rally
