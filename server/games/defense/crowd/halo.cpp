#include "server/games/defense/crowd/halo.hpp"

#include "server/games/defense/crowd/kernels.hpp"
#include "server/games/defense/crowd/steering.hpp"

namespace redoubt::defense {
namespace {

constexpr float kRimM = kPersonalSpaceM + 0.01F;

}  // namespace

void copy_halo(const PartitionSoldiers& soldiers, Vec2 corner, Halo& halo) {
  for (std::vector<Vec3>& side : halo.sides) side.clear();
  if (soldiers.size() == 0) return;
  constexpr float kHalfM = kPartitionM / 2;
  for (const std::uint32_t row :
       find_rows(soldiers, Side::outside, corner + Vec2{kHalfM, kHalfM}, kHalfM - kRimM)) {
    const Vec3 position = soldiers.position(row);
    const Vec2 local = flat(position) - corner;
    if (local.x < kRimM) halo.sides[Halo::low_x].push_back(position);
    if (local.x > kPartitionM - kRimM) halo.sides[Halo::high_x].push_back(position);
    if (local.z < kRimM) halo.sides[Halo::low_z].push_back(position);
    if (local.z > kPartitionM - kRimM) halo.sides[Halo::high_z].push_back(position);
  }
}

void gather_halo_soldiers(const PartitionGrid& grid, PartitionId id, const Halos& halos,
                          std::vector<Vec3>& halo_soldiers) {
  halo_soldiers.clear();
  const int column = grid.column_of(id);
  const int row = grid.row_of(id);
  const auto side_of = [&](int columns_over, int rows_over,
                           Halo::Side side) -> std::span<const Vec3> {
    if (!grid.contains(column + columns_over, row + rows_over)) return {};
    return halos[grid.id(column + columns_over, row + rows_over)].sides[side];
  };
  const auto take = [&](std::span<const Vec3> side) {
    halo_soldiers.insert(halo_soldiers.end(), side.begin(), side.end());
  };
  take(side_of(-1, 0, Halo::high_x));
  take(side_of(1, 0, Halo::low_x));
  take(side_of(0, -1, Halo::high_z));
  take(side_of(0, 1, Halo::low_z));

  const float middle_z = grid.corner_of(id).z + (kPartitionM / 2);
  for (const int rows_over : {-1, 1}) {
    for (const std::span<const Vec3> side :
         {side_of(-1, rows_over, Halo::high_x), side_of(1, rows_over, Halo::low_x)}) {
      for (const Vec3& position : side) {
        if (std::abs(position.z - middle_z) < (kPartitionM / 2) + kRimM)
          halo_soldiers.push_back(position);
      }
    }
  }
}

}  // namespace redoubt::defense
