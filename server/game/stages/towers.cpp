#include <algorithm>
#include <optional>

#include "server/game/march/kernels.hpp"
#include "server/game/stages/stages.hpp"

namespace redoubt::game {
namespace {

// A tower looks on the tick that it is reloaded, and then only this often until it finds something.
constexpr Tick kIdleLookTicks = 4;
constexpr float kCloseByM = 5;
constexpr float kMuzzleOverRoofM = 0.4F;
constexpr float kChestHeightM = 1;

// The nearest enemy so far that is in a tower's range.
class Search {
 public:
  Search(Vec2 tower, const StructureKind& kind)
      : tower_(tower),
        range_m_(kind.range_m),
        min_squared_(square(kind.min_range_m)),
        best_squared_(square(kind.range_m)) {}

  [[nodiscard]] const std::optional<Target>& best() const { return best_; }

  void among_vehicles(const PartitionGrid& grid, const Traffic& traffic) {
    grid.for_each_near(tower_, range_m_, [&](PartitionId id) {
      for (const Vehicle& vehicle : traffic.vehicles.in(id)) {
        if (improves(flat(vehicle.position)))
          best_ = {Target::kAmongBodies, vehicle.row, vehicle.position, vehicle.velocity};
      }
    });
  }

  // Close by first, since in a horde that settles it.
  void among_soldiers(const PartitionGrid& grid, const Horde& horde) {
    for (const float limit_m : {std::sqrt(min_squared_) + kCloseByM, range_m_}) {
      const float reach_m = std::min(limit_m, std::sqrt(best_squared_));
      grid.for_each_near(tower_, reach_m,
                         [&](PartitionId id) { in_troop(id, horde.troops[id], reach_m); });
      if (best_squared_ <= square(limit_m)) return;
    }
  }

 private:
  bool improves(Vec2 point) {
    const float squared = length_squared(point - tower_);
    if (squared >= best_squared_ || squared < min_squared_) return false;
    best_squared_ = squared;
    return true;
  }

  void in_troop(PartitionId id, const Troop& troop, float reach_m) {
    const auto count = static_cast<std::uint32_t>(troop.size());
    std::uint32_t found = count;
    for (const std::uint32_t row : find_rows(troop, Side::inside, tower_, reach_m)) {
      if (improves({troop.x[row], troop.z[row]})) found = row;
    }
    if (found == count) return;
    best_ = {id,
             found,
             troop.position(found) + Vec3{0, kChestHeightM, 0},
             {troop.vx[found], troop.vz[found]}};
  }

  Vec2 tower_;
  float range_m_;
  float min_squared_;
  float best_squared_;
  std::optional<Target> best_;
};

}  // namespace

void aim_towers(const Setup& setup, const Progress& progress, const Sites& sites,
                const Traffic& traffic, const Horde& horde, TowerShots& shots, Fork& fork) {
  const PartitionGrid& grid = setup.level->grid;
  fork.each(grid.count(), [&](std::size_t partition) {
    std::vector<TowerShot>& fired = shots.open(partition);
    if (progress.phase != Phase::running) return;
    for (const Site& tower : sites.bins.in(partition)) {
      const StructureKind& kind = setup.rules->structures[tower.kind];
      const bool looks = progress.tick >= tower.reloaded_at &&
                         (progress.tick - tower.reloaded_at) % kIdleLookTicks == 0;
      if (kind.weapon == Weapon::none || !looks) continue;

      Search search(centre_of(tower.cell), kind);
      search.among_vehicles(grid, traffic);
      // Guns take whatever is nearest. Cannons are the answer to armour, so they prefer a vehicle.
      if (kind.weapon == Weapon::gun || !search.best()) search.among_soldiers(grid, horde);
      if (const std::optional<Target>& target = search.best()) {
        const Vec3 muzzle =
            at_height(centre_of(tower.cell), tower.y + kind.height_m + kMuzzleOverRoofM);
        fired.push_back({tower.id, tower.row, tower.kind, tower.owner, muzzle, *target});
      }
    }
  });
}

}  // namespace redoubt::game
