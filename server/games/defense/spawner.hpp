// Places new enemies and props on the map, within the limits on how many there may be.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "server/games/defense/caches.hpp"
#include "server/games/defense/setup.hpp"
#include "server/games/defense/spawn_area.hpp"
#include "shared/core/fork.hpp"
#include "shared/core/random.hpp"

namespace redoubt::defense {

// Valid for one tick, during which nothing else may add or remove enemies or bodies.
class Spawner {
 public:
  Spawner(const Setup& setup, const Routes& routes, Tick now, Horde& horde, Bodies& bodies,
          Ids& ids, Totals& totals);

  // Adds an enemy for each turn from `first` to `end`. With kEverySpawn, that is at the spawn whose
  // turn it is or, if that is full, at another. Returns how many entered before the rest had to
  // wait.
  std::uint64_t enter(KindId kind, float health_scale, std::uint64_t first, std::uint64_t end,
                      std::uint8_t spawn, Fork& fork);
  // The same, as if there were a spawn on the ground nearest to the point.
  std::uint64_t enter_at(KindId kind, float health_scale, std::uint64_t count, Vec3 point,
                         Fork& fork);
  // Adds soldiers where their parent died. Those that find no ground or room are left out.
  void split(WaveGroup children, float health_scale, Vec3 at);

  // For steady loads: adds the first kind of enemy with this gait, or a prop, anywhere on the map.
  void scatter(Gait gait);
  void scatter_prop(bool crate);

 private:
  static constexpr std::size_t kUsualSpawns = 16;
  template <class T>
  using BySpawn = boost::container::small_vector<T, kUsualSpawns>;

  void use_spawns(KindId kind, std::uint8_t spawn);
  std::uint64_t enter_in_turns(KindId kind, float health_scale, std::uint64_t first,
                               std::uint64_t end, Fork& fork);

  [[nodiscard]] Random next_random(std::size_t skipped = 0) const;
  [[nodiscard]] float health_of(KindId kind, float scale) const;
  [[nodiscard]] std::uint64_t room_for_enemies() const;
  [[nodiscard]] SpawnArea& area_of(std::size_t turn);
  [[nodiscard]] std::optional<nav::Place> anywhere(const nav::Routes& over, Random& random) const;

  // Each of these returns false, and changes nothing, if the enemy has to wait.
  bool enter_one(KindId kind, float health_scale, std::size_t turn);
  bool enter_on_foot(KindId kind, float health_scale, std::size_t turn);
  bool enter_flying(KindId kind, float health_scale, std::size_t turn);
  bool enter_driving(KindId kind, float health_scale, std::size_t turn);
  bool lose_enemy();

  // Returns how many found room at their own spawns.
  std::size_t enter_in_parallel(KindId kind, float health_scale, std::uint64_t first,
                                std::size_t count, Fork& fork);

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
  // Keys of next_random() that a parallel search used up without creating an entity.
  std::size_t spent_keys_ = 0;
  // Each is made when it is first needed.
  BySpawn<std::optional<SpawnArea>> spawn_areas_;
  // Those that the enemies now entering may use.
  std::span<const Spawn> spawns_;
  std::span<std::optional<SpawnArea>> areas_;
};

}  // namespace redoubt::defense
