#include "server/games/defense/crowd/contact.hpp"

#include <algorithm>
#include <cmath>

#include "server/games/defense/shapes.hpp"

namespace redoubt::defense {
namespace {

constexpr float kSoldierForceN = 400;
// A soldier deep inside a hull comes out over a few ticks rather than in one jump.
constexpr float kMaxEjectionM = 0.3F;
// Soldiers cannot push a body along faster than this.
constexpr float kMaxShoveSpeedMps = 2.5F;
constexpr float kSidestepM = 0.05F;

}  // namespace

Shove meet_hull(const Hull& hull, const Rules& rules, PartitionSoldiers& soldiers,
                Strides& strides) {
  Shove shove{hull.body_row};
  const Vec2 sideways{hull.forward.z, -hull.forward.x};
  const float reach_m = hull.reach_m() + (2 * kSoldierRadiusM);
  for (const std::uint32_t row : find_rows(soldiers, Side::inside, hull.centre, reach_m)) {
    const Vec2 offset = Vec2{strides.to_x[row], strides.to_z[row]} - hull.centre;
    const float along = dot(offset, hull.forward);
    const float across = dot(offset, sideways);
    const float depth_along = hull.half_length_m + kSoldierRadiusM - std::abs(along);
    const float depth_across = hull.half_width_m + kSoldierRadiusM - std::abs(across);
    if (depth_along <= 0 || depth_across <= 0) continue;
    if (soldiers.y[row] > hull.top_y || soldiers.y[row] + kSoldierHeightM < hull.bottom_y) continue;

    // Out through the nearest face, and a little along it, so that nobody is stuck square on.
    Vec2 out = hull.forward * std::copysign(1.0F, along);
    Vec2 aside = sideways * std::copysign(1.0F, across);
    if (depth_across < depth_along) std::swap(out, aside);
    const Vec2 move =
        out * std::min({depth_along, depth_across, kMaxEjectionM}) + aside * kSidestepM;
    strides.to_x[row] += move.x;
    strides.to_z[row] += move.z;
    soldiers.jostled[row] = 1;

    if (-dot(hull.velocity, out) < kMaxShoveSpeedMps)
      shove.impulse_ns += out * (-kSoldierForceN * kTickSeconds);
    const EnemyKind& kind = rules.enemies[soldiers.kind[row]];
    if (hull.breakable) shove.damage += kind.damage * kTickSeconds / kind.reload_s;
  }
  shove.impulse_ns = no_longer_than(shove.impulse_ns, hull.mass_kg * kMaxShoveSpeedMps);
  return shove;
}

}  // namespace redoubt::defense
