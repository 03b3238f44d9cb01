// Places new enemies and props on the map, within the limits on how many there may be.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/games/defense/caches.hpp"
#include "server/games/defense/setup.hpp"
#include "server/games/defense/spawn_area.hpp"
#include "shared/core/random.hpp"

namespace redoubt::defense {

// Valid for one tick, during which nothing else may add or remove enemies or bodies.
class Spawner {
 public:
  Spawner(const Setup& setup, const Routes& routes, Tick now, Horde& horde, Bodies& bodies,
          Ids& ids, Totals& totals);

  // Adds an enemy at the spawn whose turn it is, or at the next one that has room for it. Returns
  // false, and changes nothing, if the enemy has to wait.
  bool enter(KindId kind, float health_scale, std::size_t turn);

  // For steady loads: adds the first kind of enemy with this gait, or a prop, anywhere on the map.
  void scatter(Gait gait);
  void scatter_prop(bool crate);

 private:
  static constexpr std::size_t kUsualSpawns = 16;

  [[nodiscard]] Random next_random() const;
  [[nodiscard]] std::optional<nav::Place> anywhere(const nav::Routes& over, Random& random) const;

  bool enter_on_foot(KindId kind, float health_scale, std::size_t turn);
  bool enter_flying(KindId kind, float health_scale, std::size_t turn);
  bool enter_driving(KindId kind, float health_scale, std::size_t turn);
  bool lose_enemy();

  void add_soldier(KindId kind, float health_scale, nav::Place place);
  void add_vehicle(KindId kind, float health_scale, nav::Place place);
  void add_vehicle(KindId kind, float health_scale, Vec3 position, Vec2 way);
  void add_body(physics::Body body, Actor actor);

  const Setup& setup_;
  const Routes& routes_;
  Tick now_;
  Horde& horde_;
  Bodies& bodies_;
  Ids& ids_;
  Totals& totals_;
  std::ptrdiff_t room_for_vehicles_;  // negative if a checkpoint held more than the limit
  // By spawn. Each is made when it is first needed.
  boost::container::small_vector<std::optional<SpawnArea>, kUsualSpawns> spawn_areas_;
};

}  // namespace redoubt::defense
