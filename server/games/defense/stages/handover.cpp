#include <algorithm>
#include <functional>

#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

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

}  // namespace

void hand_over(const Setup& setup, const Carvers& carvers, Horde& horde, Departures& departures,
               Migrants& migrants, Routers& routers, Routes& routes, Fork& fork) {
  fork.each(horde.partitions.size(), [&](std::size_t id) {
    send_off(horde.partitions[id], departures.of(id), migrants.open(id));
  });
  fork.each(horde.partitions.size(), [&](std::size_t id) {
    setup.level->grid.for_each_around(static_cast<PartitionId>(id), [&](PartitionId neighbour) {
      for (const Migrant& migrant : migrants.of(neighbour)) {
        if (migrant.to == id) horde.partitions[id].add(migrant.soldier);
      }
    });
  });

  routers.vehicle.hand_over(carvers.vehicle, routes.vehicle);
  for (const PartitionId rebuilt : routers.foot.hand_over(carvers.foot, routes.foot)) {
    std::ranges::fill(horde.partitions[rebuilt].polygon, kLost);
  }
}

}  // namespace redoubt::defense
