// The soldiers in and around one partition, lined up by x, so that each one's neighbours are a few
// places to either side of it. It is scratch space: the partition itself is never sorted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/games/defense/horde.hpp"

namespace redoubt::defense {

struct Crowd {
  // Each end of the line has this many places, far from everyone and from each other, so that a
  // kernel may read whole vectors past it.
  static constexpr std::size_t kPadding = 32;

  void line_up(Vec2 partition_corner, const PartitionSoldiers& soldiers,
               std::span<const Vec3> strangers);

  std::size_t end = kPadding;  // the soldiers' places run from kPadding to here
  float disorder_m = 0;        // a later soldier's x is less than this below an earlier one's
  std::vector<float> x, y, z;
  std::vector<float> push_x, push_z, crowding;  // a Jostle for each place
  std::vector<std::uint32_t> places;            // by row of the partition

 private:
  std::vector<std::uint32_t> next_place_;  // by slice of x
};

}  // namespace redoubt::defense
