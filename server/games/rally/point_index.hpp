// Finds which of many points is nearest to a place.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/physics/box_grid.hpp"
#include "server/terrain/terrain.hpp"

namespace redoubt::rally {

class PointIndex {
 public:
  PointIndex() = default;
  PointIndex(const PointIndex&) = delete;
  PointIndex& operator=(const PointIndex&) = delete;

  // Replaces the points with those of the items, on a map of that size.
  template <class Item, class PointOf>
  void build(const std::vector<Item>& items, Vec2 size_m, PointOf point_of) {
    points_.clear();
    for (const Item& item : items) points_.push_back({point_of(item), point_of(item)});
    index(size_m);
  }

  // Of the points within reach that are accepted. On a tie, the first.
  template <class Accept>
  [[nodiscard]] std::optional<std::uint32_t> nearest(Vec3 place, float reach_m,
                                                     Accept accept) const {
    for (float radius_m = std::min(spacing_m_, reach_m);;
         radius_m = std::min(2 * radius_m, reach_m)) {
      std::optional<std::uint32_t> best;
      float least_m = radius_m;
      grid_.for_each_overlapping(physics::box_around(place, Vec3{radius_m}), [&](std::uint32_t i) {
        const float distance_m = glm::distance(points_[i].min, place);
        const bool is_nearer =
            distance_m < least_m || (distance_m == least_m && i < best.value_or(i + 1));
        if (!is_nearer || !accept(i)) return;
        best = i;
        least_m = distance_m;
      });
      if (best || radius_m >= reach_m) return best;
    }
  }

  [[nodiscard]] std::optional<std::uint32_t> nearest(Vec3 place, float reach_m = kAnywhereM) const {
    return nearest(place, reach_m, [](std::uint32_t /*point*/) { return true; });
  }

  // At most `reach_m`.
  [[nodiscard]] float distance_to_nearest(Vec3 place, float reach_m) const {
    const std::optional<std::uint32_t> point = nearest(place, reach_m);
    return point ? glm::distance(points_[*point].min, place) : reach_m;
  }

  static constexpr float kAnywhereM = 2 * terrain::kMaxSideM;

 private:
  void index(Vec2 size_m);

  std::vector<Box> points_;
  physics::BoxGrid grid_;
  float spacing_m_ = kAnywhereM;  // between points, if they were spread evenly
};

}  // namespace redoubt::rally
