#include "server/games/defense/crowd/halo.hpp"

#include <cmath>

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/crowd/steering.hpp"

namespace redoubt::defense {
namespace {

constexpr float kRimM = kPersonalSpaceM + 0.01F;
constexpr float kHalfM = kPartitionM / 2;

Vec2 middle_of(const PartitionGrid& grid, PartitionId id) {
  return grid.corner_of(id) + Vec2{kHalfM, kHalfM};
}

}  // namespace

// In a checkerboard, two partitions that steer together share only a corner.
void copy_halo(const PartitionGrid& grid, PartitionId id, const PartitionSoldiers& soldiers,
               bool steers, Halos& halos) {
  const std::span rows = find_rows(soldiers.points(), steers ? Area::corners : Area::outside,
                                   middle_of(grid, id), kHalfM - kRimM);
  if (rows.empty()) return;
  Halo& halo = halos.open(id);
  halo.resize(rows.size());
  std::ranges::transform(rows, halo.begin(),
                         [&](std::uint32_t row) { return soldiers.position(row); });
}

void gather_halo_soldiers(const PartitionGrid& grid, PartitionId id, const Halos& halos,
                          std::vector<Vec3>& halo_soldiers) {
  const Vec2 middle = middle_of(grid, id);
  std::size_t found = 0;
  grid.for_each_around(id, [&](PartitionId other) {
    if (other == id) return;
    const std::span<const Vec3> halo = halos.of(other);
    halo_soldiers.resize(found + halo.size());
    for (const Vec3& position : halo) {  // with no branch, since none could be predicted
      halo_soldiers[found] = position;
      found += static_cast<std::size_t>(spread_of(flat(position) - middle) < kHalfM + kRimM);
    }
  });
  halo_soldiers.resize(found);
}

}  // namespace redoubt::defense
