#include "server/games/defense/crowd/crowd.hpp"

#include <algorithm>
#include <numeric>

#include "server/games/defense/crowd/kernels.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::defense {
namespace {

constexpr float kMarginM = 1;  // covers neighbouring partitions' soldiers
constexpr float kSpanM = kPartitionM + (2 * kMarginM);
constexpr float kFarAwayM = 1e4F;

}  // namespace

// A counting sort into slices of x, about as many as there are soldiers.
void Crowd::line_up(Vec2 partition_corner, const PartitionSoldiers& soldiers,
                    std::span<const Vec3> halo_soldiers) {
  const std::size_t rows = soldiers.size();
  const Slicing slicing{partition_corner.x - kMarginM, kSpanM,
                        static_cast<int>(std::clamp<std::size_t>(rows / 2, 32, 1024))};
  end = kPadding + rows + halo_soldiers.size();
  disorder_m = (kSpanM / static_cast<float>(slicing.count)) + 0.01F;
  grow_to(end + kPadding, x, y, z, push_x, push_z, crowding, places);

  find_slices(soldiers.x, slicing, places.data());
  next_place_.assign(slicing.count + 1, 0);
  next_place_[0] = kPadding;
  for (std::size_t row = 0; row < rows; ++row) ++next_place_[places[row] + 1];
  for (const Vec3& stranger : halo_soldiers) ++next_place_[slicing.of(stranger.x) + 1];
  std::partial_sum(next_place_.begin(), next_place_.end(), next_place_.begin());

  const auto put = [this](std::uint32_t slice, Vec3 position) {
    const std::uint32_t place = next_place_[slice]++;
    x[place] = position.x;
    y[place] = position.y;
    z[place] = position.z;
    return place;
  };
  for (std::size_t row = 0; row < rows; ++row)
    places[row] = put(places[row], soldiers.position(row));
  for (const Vec3& stranger : halo_soldiers) put(slicing.of(stranger.x), stranger);
  for (int i = 0; i < int{kPadding}; ++i) {
    x[i] = static_cast<float>(i - int{kPadding}) * kFarAwayM;
    x[end + i] = static_cast<float>(i + 1) * kFarAwayM;
  }
}

}  // namespace redoubt::defense
