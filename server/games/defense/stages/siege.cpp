#include <algorithm>

#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

void damage_structures(const Setup& setup, const Progress& progress, const TowerShots& tower_shots,
                       const VehicleShots& vehicle_shots, const Strikes& strikes,
                       Structures& structures, Events& events) {
  for (const TowerShot& shot : tower_shots.list) {
    const Tick reload = std::max<Tick>(1, to_ticks(setup.rules->structures[shot.kind].reload_s));
    structures.list[shot.tower_row].reloaded_at = progress.tick + reload;
  }
  vehicle_shots.for_each([&](const VehicleShot& shot) {
    structures.list[shot.structure_row].health -= shot.damage;
    events.list.push_back({EventKind::shot, shot.vehicle, shot.from, shot.to});
  });
  strikes.for_each(
      [&](const Strike& strike) { structures.list[strike.structure_row].health -= strike.damage; });

  const auto has_fallen = [](const Structure& structure) { return structure.health <= 0; };
  for (const Structure& structure : structures.list) {
    const Vec3 foot = at_height(centre_of(structure.cell), structure.y);
    if (has_fallen(structure))
      events.list.push_back({EventKind::demolition, structure.id, foot, foot});
  }
  std::erase_if(structures.list, has_fallen);
}

}  // namespace redoubt::defense
