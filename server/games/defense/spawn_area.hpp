// Where enemies enter by one spawn. A small wave enters close to it. A large one spreads over as
// much ground beside and behind it as it needs, so it is on time without piling up.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "server/games/defense/horde.hpp"
#include "server/nav/router.hpp"
#include "shared/core/random.hpp"

namespace redoubt::defense {

// A place close to the spawn, on its side of every wall.
[[nodiscard]] std::optional<nav::Place> place_near(const nav::Mesh& mesh, Vec3 spawn,
                                                   Random& random);

// For soldiers. Valid for one tick.
class SpawnArea {
 public:
  SpawnArea(const nav::Routes& routes, const Horde& horde, Vec3 spawn);

  [[nodiscard]] bool has_ground() const { return centre_.has_value(); }

  // `pending` are the places taken before that have no soldier yet. Returns nullopt if there is no
  // room. It only reads the horde, so the areas of a map can be searched in parallel.
  [[nodiscard]] std::optional<nav::Place> take_place(Random& random,
                                                     std::span<const nav::Place> pending = {});

 private:
  [[nodiscard]] std::optional<nav::Place> find_room_further_out(
      Random& random, std::span<const nav::Place> pending);
  [[nodiscard]] bool has_room_at(nav::Place place, std::span<const nav::Place> pending) const;

  const nav::Routes* routes_;
  const Horde* horde_;
  std::optional<nav::Place> centre_;
  std::size_t at_the_spawn_ = 0;  // soldiers within kSpawnRadiusM along each axis
  std::size_t entered_ = 0;
  float reach_m_;               // how far out room is being sought
  bool is_surrounded_ = false;  // none was found
};

}  // namespace redoubt::defense
