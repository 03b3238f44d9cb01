// Which points on the ground a tower cannot hit, because of structures that block fire.
#pragma once

#include <boost/container/small_vector.hpp>

#include "server/games/defense/caches.hpp"
#include "server/games/defense/setup.hpp"

namespace redoubt::defense {

class LineOfFire {
 public:
  LineOfFire(const Setup& setup, const Sites& sites, const Structure& tower, float range_m);

  // Heights count only to tell floors apart, so a tall tower does not fire over a low wall.
  [[nodiscard]] bool is_blocked(Vec3 target) const {
    return !cover_.empty() && meets_cover(target);
  }

 private:
  static constexpr std::size_t kUsualCover = 128;

  [[nodiscard]] bool meets_cover(Vec3 target) const;

  Vec3 foot_;
  boost::container::small_vector<Box, kUsualCover> cover_;  // the nearest first
};

}  // namespace redoubt::defense
