#include "server/physics/box_grid.hpp"

#include <gtest/gtest.h>

#include "shared/core/random.hpp"

namespace redoubt::physics {
namespace {

// Some lie off the map, and some are wider than the whole table.
Box any_box(Random& random, float largest_m) {
  const Vec3 min{random.between(-20, 300), random.between(0, 5), random.between(-20, 300)};
  return {min, min + Vec3{random.between(0, largest_m), 2, random.between(0, largest_m)}};
}

TEST(BoxGrid, FindsEachOverlapExactlyOnce) {
  Random random(1);
  BoxGrid grid;
  for (const std::size_t count : {0, 1, 3, 500, 40}) {
    for (const float largest_m : {3.0F, 400.0F}) {
      std::vector<Box> boxes(count);
      for (Box& box : boxes) box = any_box(random, largest_m);
      grid.build(boxes, 4);
      for (int query = 0; query < 100; ++query) {
        const Box near = any_box(random, query % 2 == 0 ? 10 : 400);
        std::vector<int> visits(count);
        grid.for_each_overlapping(near, [&](std::uint32_t index) { ++visits[index]; });
        for (std::size_t i = 0; i < count; ++i)
          ASSERT_EQ(visits[i], overlap(near, boxes[i]) ? 1 : 0);
      }
    }
  }
}

}  // namespace
}  // namespace redoubt::physics
