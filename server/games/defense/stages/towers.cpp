#include "server/games/defense/limits.hpp"
#include "server/games/defense/stages/stages.hpp"
#include "server/games/defense/targeting.hpp"

namespace redoubt::defense {
namespace {

// A tower scans on the tick it reloads, and then only this often until it finds a target.
constexpr Tick kTowerScanTicks = 4;
constexpr float kMuzzleOverRoofM = 0.4F;

void list_scans(const Rules& rules, const Structures& structures, Tick now, TowerShots& shots) {
  shots.scans.clear();
  for (std::uint32_t row = 0; row < structures.list.size(); ++row) {
    const Structure& tower = structures.list[row];
    if (rules.structures[tower.kind].shoots() && now >= tower.reloaded_at &&
        (now - tower.reloaded_at) % kTowerScanTicks == 0) {
      shots.scans.push_back({row});
    }
  }
}

}  // namespace

void aim_towers(const Setup& setup, const Progress& progress, const Routes& routes,
                const Structures& structures, const Sites& sites, const Boosts& boosts,
                const Traffic& traffic, const Census& census, const Horde& horde, TowerShots& shots,
                Fork& fork) {
  shots.list.clear();
  if (progress.phase != Phase::running) return;
  list_scans(*setup.rules, structures, progress.tick, shots);

  const Battlefield field{setup, routes, sites, boosts, traffic, census, horde};
  const auto tower_of = [&](std::size_t i) -> const Structure& {
    return structures.list[shots.scans[i].tower_row];
  };
  fork.each(
      shots.scans.size(), [&](std::size_t i) { return targeting_cost_ns(field, tower_of(i)); },
      [&](std::size_t i, Fork& nested) {
        shots.scans[i].target = choose_target(field, tower_of(i), nested);
      });

  std::size_t shells = traffic.shell_rows.size();
  for (const auto& [row, target] : shots.scans) {
    if (!target) continue;
    const Structure& tower = structures.list[row];
    const StructureKind& kind = setup.rules->structures[tower.kind];
    // At the limit, a cannon stays loaded and tries again.
    if (kind.weapon == Weapon::cannon && shells++ >= kMaxShells) continue;
    const Vec3 muzzle =
        at_height(centre_of(tower.cell), tower.y + kind.height_m + kMuzzleOverRoofM);
    shots.list.push_back(
        {tower.id, row, tower.kind, tower.owner, muzzle, *target, boosts.of(tower.id)});
  }
}

}  // namespace redoubt::defense
