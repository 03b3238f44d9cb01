#include "server/games/defense/boosts.hpp"

#include <algorithm>

#include "server/games/defense/caches.hpp"

namespace redoubt::defense {
namespace {

Boost find_boost(const std::vector<StructureBoost>& by_id, EntityId id) {
  const auto found = std::ranges::lower_bound(by_id, id, {}, &StructureBoost::id);
  return found != by_id.end() && found->id == id ? found->boost : Boost{};
}

Boost boost_for_kind(const std::vector<Boost>& by_kind, KindId kind) {
  return kind < by_kind.size() ? by_kind[kind] : Boost{};
}

}  // namespace

Boost Boosts::of(EntityId structure) const { return find_boost(list, structure); }

void Boosts::update(const Setup& setup, const Structures& structures, const Players& players,
                    const Modifiers& modifiers, const Sites& sites) {
  const Rules& rules = *setup.rules;
  is_stale = false;
  list.clear();
  if (!rules.script && std::ranges::none_of(rules.structures, &StructureKind::has_aura)) return;

  add_auras(setup, structures, sites);
  for (std::size_t row = 0; row < structures.list.size(); ++row) {
    const Structure& tower = structures.list[row];
    if (rules.structures[tower.kind].weapon == Weapon::none) continue;
    const KindId built = rules.built_as(tower.kind);
    const Boost boost = auras_[row] * boost_for_kind(modifiers.towers, built) *
                        boost_for_kind(players.owner(tower.owner).boosts, built) *
                        find_boost(modifiers.single_towers, tower.id);
    if (boost != Boost{}) list.push_back({tower.id, boost});
  }
}

// Auras do not stack: for each figure, the strongest applies.
void Boosts::add_auras(const Setup& setup, const Structures& structures, const Sites& sites) {
  auras_.assign(structures.list.size(), {});
  for (std::uint32_t row = 0; row < structures.list.size(); ++row) {
    const StructureKind& kind = setup.rules->structures[structures.list[row].kind];
    if (!kind.has_aura()) continue;
    const Vec2 centre = centre_of(structures.list[row].cell);
    setup.level->grid.for_each_near(centre, kind.aura_radius_m, [&](PartitionId id) {
      for (const Site& site : sites.bins.in(id)) {
        if (site.row == row ||
            length_squared(flat(site.foot) - centre) > square(kind.aura_radius_m))
          continue;
        Boost& best = auras_[site.row];
        best = {std::max(best.damage, kind.aura.damage), std::max(best.range, kind.aura.range),
                std::max(best.rate, kind.aura.rate)};
      }
    });
  }
}

}  // namespace redoubt::defense
