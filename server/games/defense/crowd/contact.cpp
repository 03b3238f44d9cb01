#include "server/games/defense/crowd/contact.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/shapes.hpp"

namespace redoubt::defense {
namespace {

constexpr float kSoldierForceN = 400;
// A soldier deep inside a hull comes out over a few ticks rather than in one jump.
constexpr float kMaxEjectionM = 0.3F;
constexpr float kSidestepM = 0.05F;

void mark(std::span<std::uint64_t> masks, Slicing slicing, float centre, float reach_m,
          std::uint64_t bit) {
  const int last = slicing.of(centre + reach_m);
  for (int slice = slicing.of(centre - reach_m); slice <= last; ++slice) masks[slice] |= bit;
}

void meet_hull(const Hull& hull, const Rules& rules, const SoldierBlock& soldiers, std::size_t row,
               Strides& strides, Shove& shove) {
  const Vec2 sideways{hull.forward.z, -hull.forward.x};
  const Vec2 offset = Vec2{strides.to_x[row], strides.to_z[row]} - hull.centre;
  const float along = dot(offset, hull.forward);
  const float across = dot(offset, sideways);
  const float depth_along = hull.half_length_m + kSoldierRadiusM - std::abs(along);
  const float depth_across = hull.half_width_m + kSoldierRadiusM - std::abs(across);
  if (std::min(depth_along, depth_across) <= 0) return;
  if (soldiers.y[row] > hull.top_y || soldiers.y[row] + kSoldierHeightM < hull.bottom_y) return;

  // Out through the nearest face, and a little along it, so that nobody is stuck square on.
  Vec2 out = hull.forward * std::copysign(1.0F, along);
  Vec2 aside = sideways * std::copysign(1.0F, across);
  if (depth_across < depth_along) std::swap(out, aside);
  const Vec2 move = out * std::min({depth_along, depth_across, kMaxEjectionM}) + aside * kSidestepM;
  strides.to_x[row] += move.x;
  strides.to_z[row] += move.z;
  soldiers.jostled[row] = 1;

  if (-dot(hull.velocity, out) < kMaxShoveSpeedMps)
    shove.impulse_ns += out * (-kSoldierForceN * kTickSeconds);
  const EnemyKind& kind = rules.enemies[soldiers.kind[row]];
  if (hull.breakable) shove.damage += kind.damage * kTickSeconds / kind.reload_s;
}

}  // namespace

void group_hulls(std::span<const Hull> hulls, Vec2 partition_corner,
                 std::vector<HullGroup>& groups) {
  const CellGrid grid{Slicing::covering(partition_corner.x, kPartitionM, HullGroup::kSide),
                      Slicing::covering(partition_corner.z, kPartitionM, HullGroup::kSide)};
  groups.clear();
  for (; !hulls.empty(); hulls = hulls.subspan(groups.back().hulls.size())) {
    HullGroup& group = groups.emplace_back(
        HullGroup{hulls.first(std::min(hulls.size(), HullGroup::kMaxHulls)), grid});
    std::uint64_t bit = 1;
    for (const Hull& hull : group.hulls) {
      const Vec2 turn{std::abs(hull.forward.x), std::abs(hull.forward.z)};
      const Vec2 reach = turn * (hull.half_length_m + kSoldierRadiusM) +
                         Vec2{turn.z, turn.x} * (hull.half_width_m + kSoldierRadiusM);
      mark(group.by_column, grid.columns, hull.centre.x, reach.x, bit);
      mark(group.by_row, grid.strips, hull.centre.z, reach.z, bit);
      bit <<= 1U;
    }
  }
}

void meet_hulls(const HullGroup& group, const Rules& rules, const SoldierBlock& soldiers,
                Strides& strides, std::span<Shove> shoves) {
  const std::size_t rows = soldiers.size();
  const auto hulls_near = [&](std::size_t row) {
    const std::uint32_t cell = strides.cell[row];
    return group.by_column[cell % HullGroup::kSide] & group.by_row[cell / HullGroup::kSide];
  };
  find_cells({std::span(strides.to_x).first(rows), std::span(strides.to_z).first(rows)}, group.grid,
             strides.cell.data());
  std::size_t near = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    strides.exception_rows[near] = row;
    near += static_cast<std::size_t>(hulls_near(row) != 0);
  }

  for (const std::uint32_t row : std::span(strides.exception_rows).first(near)) {
    for (std::uint64_t hulls = hulls_near(row); hulls != 0; hulls &= hulls - 1) {
      const int hull = std::countr_zero(hulls);
      meet_hull(group.hulls[hull], rules, soldiers, row, strides, shoves[hull]);
    }
  }
}

}  // namespace redoubt::defense
