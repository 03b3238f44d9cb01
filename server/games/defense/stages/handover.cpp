#include <algorithm>
#include <functional>

#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

// For each soldier of a partition. About one in 300 leaves it in a tick.
constexpr std::size_t kMigrationNs = 2;
constexpr std::size_t kEmptyPartitionNs = 40;
constexpr std::size_t kRouterNs = 20'000;
// With fewer soldiers, asking each partition for its migrants costs more than moving them all.
constexpr std::size_t kMostGatheredSerially = 20'000;

void send_off(PartitionSoldiers& soldiers, std::vector<Departure>& departures,
              std::vector<Migrant>& migrants) {
  // From the last row down, so that closing a gap never moves a row that is still to leave. A row
  // is listed twice only if it has no health, and then it goes nowhere.
  std::ranges::sort(departures, std::greater(), &Departure::row);
  const auto repeats = std::ranges::unique(departures, {}, &Departure::row);
  departures.erase(repeats.begin(), repeats.end());
  for (const Departure& departure : departures) {
    if (soldiers.health[departure.row] > 0)
      migrants.push_back({departure.to, soldiers.row(departure.row)});
    soldiers.remove(departure.row);
  }
}

void take_in(const PartitionGrid& grid, PartitionId id, const Migrants& migrants,
             PartitionSoldiers& soldiers) {
  grid.for_each_around(id, [&](PartitionId neighbour) {
    for (const Migrant& migrant : migrants.of(neighbour)) {
      if (migrant.to == id) soldiers.add(migrant.soldier);
    }
  });
}

}  // namespace

void hand_over(const Setup& setup, const Carvers& carvers, const Census& census, Horde& horde,
               Departures& departures, Migrants& migrants, Routers& routers, Routes& routes,
               Fork& fork) {
  const PartitionGrid& grid = setup.level->grid;
  std::span<const PartitionId> renumbered;
  migrants.clear();
  // The two routers are tasks of the same fork, after the partitions.
  const auto cost_ns = [&](std::size_t id) {
    return id < grid.count() ? census.soldiers[id] * kMigrationNs : kRouterNs;
  };
  fork.each(grid.count() + 2, cost_ns, [&](std::size_t id) {
    if (id == grid.count()) {
      renumbered = routers.foot.hand_over(carvers.foot, routes.foot);
    } else if (id > grid.count()) {
      routers.vehicle.hand_over(carvers.vehicle, routes.vehicle);
    } else if (departures.is_open(id)) {
      send_off(horde.partitions[id], departures.open(id), migrants.open(id));
    }
  });
  if (census.total <= kMostGatheredSerially) {
    migrants.for_each([&](const Migrant& each) { horde.partitions[each.to].add(each.soldier); });
  } else {
    fork.each(grid.count(), census.costs(kMigrationNs, kEmptyPartitionNs), [&](std::size_t id) {
      take_in(grid, static_cast<PartitionId>(id), migrants, horde.partitions[id]);
    });
  }
  for (const PartitionId id : renumbered) std::ranges::fill(horde.partitions[id].polygon, kLost);
}

}  // namespace redoubt::defense
