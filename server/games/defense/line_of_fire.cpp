#include "server/games/defense/line_of_fire.hpp"

#include <algorithm>
#include <cmath>

namespace redoubt::defense {
namespace {

Vec2 middle_of(const Box& box) { return flat(box.min + box.max) * 0.5F; }

}  // namespace

LineOfFire::LineOfFire(const Setup& setup, const Sites& sites, const Structure& tower,
                       float range_m)
    : foot_(at_height(centre_of(tower.cell), tower.y)) {
  if (sites.cover.is_empty() || setup.rules->structures[tower.kind].weapon == Weapon::cannon)
    return;
  const auto squared_distance = [&](const Box& box) {
    return length_squared(middle_of(box) - flat(foot_));
  };
  const float reach_m = range_m + kCellM;
  setup.level->grid.for_each_near(flat(foot_), reach_m, [&](PartitionId id) {
    for (const Cover& cover : sites.cover.in(id)) {
      if (cover.id != tower.id && squared_distance(cover.box) < square(reach_m))
        cover_.push_back(cover.box);
    }
  });
  // Those hide the most, which ends a test soonest.
  std::ranges::sort(cover_, {}, squared_distance);
}

// A segment meets a square unless one of the axes, or the segment's normal, separates them.
bool LineOfFire::meets_cover(Vec3 target) const {
  // A line along the seam between two walls, or through the corner where two meet, is blocked.
  constexpr float kHalfM = (kCellM / 2) + 0.001F;
  const Vec2 way = flat(target - foot_);
  const float width = kHalfM * (std::abs(way.x) + std::abs(way.z));
  const Box bounds{glm::min(foot_, target), glm::max(foot_, target) + Vec3{0, 1, 0}};
  return std::ranges::any_of(cover_, [&](const Box& box) {
    return std::abs(cross(way, middle_of(box) - flat(foot_))) <= width && intersect(box, bounds);
  });
}

}  // namespace redoubt::defense
