#include <algorithm>

#include "server/games/defense/stages/stages.hpp"
#include "shared/core/random.hpp"

namespace redoubt::defense {
namespace {

Tick reload_ticks(const Setup& setup, const TowerShot& shot, Tick now) {
  const Tick usual = std::max<Tick>(1, to_ticks(setup.rules->structures[shot.kind].reload_s));
  if (shot.boost.rate == 1) return usual;
  // Rounded up or down by chance, so that a small boost to a quick gun counts on average.
  const float ticks =
      (static_cast<float>(usual) / shot.boost.rate) + Random(setup.seed, now, shot.tower).unit();
  return static_cast<Tick>(std::clamp(ticks, 1.0F, 1e6F));
}

}  // namespace

void damage_structures(const Setup& setup, const Progress& progress, const TowerShots& tower_shots,
                       const VehicleShots& vehicle_shots, const Strikes& strikes,
                       Structures& structures, StructureChanges& changes, Events& events) {
  for (const TowerShot& shot : tower_shots.list) {
    structures.list[shot.tower_row].reloaded_at =
        progress.tick + reload_ticks(setup, shot, progress.tick);
  }
  vehicle_shots.for_each([&](const VehicleShot& shot) {
    structures.list[shot.structure_row].health -= shot.damage;
    events.list.push_back({EventKind::shot, shot.vehicle, shot.from, shot.to});
  });
  strikes.for_each(
      [&](const Strike& strike) { structures.list[strike.structure_row].health -= strike.damage; });

  const auto has_fallen = [](const Structure& structure) { return structure.health <= 0; };
  for (const Structure& structure : structures.list) {
    if (!has_fallen(structure)) continue;
    const Vec3 foot = at_height(centre_of(structure.cell), structure.y);
    events.list.push_back({EventKind::demolition, structure.id, foot, foot});
    changes.list.push_back({StructureChange::Kind::destroyed, structure});
  }
  std::erase_if(structures.list, has_fallen);
}

}  // namespace redoubt::defense
