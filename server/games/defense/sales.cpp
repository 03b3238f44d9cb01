#include "server/games/defense/sales.hpp"

#include <algorithm>

namespace redoubt::defense {

std::int32_t refund_for(const Structure& structure, const Rules& rules, Phase phase) {
  if (structure.is_abandoned()) return 0;
  const StructureKind& kind = rules.structures[structure.kind];
  // Until the match starts, a sale is an undo.
  const float share =
      phase == Phase::preparing ? 1 : rules.refund_share * structure.health / kind.health;
  return static_cast<std::int32_t>(static_cast<double>(kind.worth()) * share);
}

bool any_enemy_is_overdue(const Progress& progress, const Horde& horde, const Bodies& bodies) {
  if (progress.last_overdue == kNoEntity) return false;
  const auto overdue = [&](EntityId id) { return id <= progress.last_overdue; };
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    if (bodies.actors[row].is_living_enemy() && overdue(bodies.rigid[row].id)) return true;
  }
  return std::ranges::any_of(horde.partitions, [&](const PartitionSoldiers& soldiers) {
    return std::ranges::any_of(soldiers.id, overdue);
  });
}

}  // namespace redoubt::defense
