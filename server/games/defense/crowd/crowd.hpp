// The soldiers in and around one partition, sorted by x so that neighbours have nearby indices. It
// is scratch space: the partition itself is never sorted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/games/defense/horde.hpp"

namespace redoubt::defense {

struct Crowd {
  // Padding entries at each end, placed far from everything, so that a kernel may read whole
  // vectors past the ends.
  static constexpr std::size_t kPadding = 32;

  void line_up(Vec2 partition_corner, const PartitionSoldiers& soldiers,
               std::span<const Vec3> halo_soldiers);

  std::size_t end = kPadding;  // soldiers occupy indices kPadding up to this
  float disorder_m = 0;        // sort tolerance: x never decreases by this much
  std::vector<float> x, y, z;
  std::vector<float> push_x, push_z, crowding;  // a Jostle for each place
  std::vector<std::uint32_t> places;            // by row of the partition

 private:
  std::vector<std::uint32_t> next_place_;  // by slice of x
};

}  // namespace redoubt::defense
