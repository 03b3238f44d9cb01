#include "server/games/defense/limits.hpp"
#include "server/games/defense/stages/stages.hpp"
#include "server/games/defense/targeting.hpp"

namespace redoubt::defense {
namespace {

// A tower scans on the tick it reloads, and then only this often until it finds a target.
constexpr Tick kTowerScanTicks = 4;
constexpr float kMuzzleOverRoofM = 0.4F;

// Cancels the shots that would exceed the shell limit. Those cannons stay loaded and retry.
void limit_shells(const Setup& setup, std::size_t shells, TowerShots& shots) {
  for (std::size_t partition = 0; partition < setup.level->grid.count(); ++partition) {
    std::vector<TowerShot>& fired = shots.of(partition);
    std::size_t kept = 0;
    for (const TowerShot& shot : fired) {
      const bool is_shell = setup.rules->structures[shot.kind].weapon == Weapon::cannon;
      if (is_shell && shells >= kMaxShells) continue;
      if (is_shell) ++shells;
      fired[kept++] = shot;
    }
    fired.resize(kept);
  }
}

}  // namespace

void aim_towers(const Setup& setup, const Progress& progress, const Routes& routes,
                const Sites& sites, const Traffic& traffic, const Horde& horde, TowerShots& shots,
                Fork& fork) {
  fork.each(setup.level->grid.count(), [&](std::size_t partition) {
    std::vector<TowerShot>& fired = shots.open(partition);
    if (progress.phase != Phase::running) return;
    for (const Site& tower : sites.bins.in(partition)) {
      const StructureKind& kind = setup.rules->structures[tower.kind];
      const bool looks = progress.tick >= tower.reloaded_at &&
                         (progress.tick - tower.reloaded_at) % kTowerScanTicks == 0;
      if (!kind.shoots() || !looks) continue;
      if (const std::optional<Target> target =
              choose_target({setup, routes, traffic, horde}, tower)) {
        const Vec3 muzzle =
            at_height(centre_of(tower.cell), tower.y + kind.height_m + kMuzzleOverRoofM);
        fired.push_back({tower.id, tower.row, tower.kind, tower.owner, muzzle, *target});
      }
    }
  });
  limit_shells(setup, traffic.shells, shots);
}

}  // namespace redoubt::defense
