#include <algorithm>
#include <functional>

#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

void send_off(Troop& troop, std::vector<Departure>& departures, std::vector<Migrant>& migrants) {
  // From the last row down, so that closing a gap never moves a row that is still to leave. A row
  // is listed twice only if it has no health, and then it goes nowhere.
  std::ranges::sort(departures, std::greater(), &Departure::row);
  const auto repeats = std::ranges::unique(departures, {}, &Departure::row);
  departures.erase(repeats.begin(), repeats.end());
  for (const Departure& departure : departures) {
    if (troop.health[departure.row] > 0)
      migrants.push_back({departure.to, troop.row(departure.row)});
    troop.remove(departure.row);
  }
}

}  // namespace

void hand_over(const Setup& setup, const Carvers& carvers, Horde& horde, Departures& departures,
               Migrants& migrants, Routers& routers, Routes& routes, Fork& fork) {
  fork.each(horde.troops.size(), [&](std::size_t id) {
    send_off(horde.troops[id], departures.of(id), migrants.open(id));
  });
  fork.each(horde.troops.size(), [&](std::size_t id) {
    setup.level->grid.for_each_around(static_cast<PartitionId>(id), [&](PartitionId neighbour) {
      for (const Migrant& migrant : migrants.of(neighbour)) {
        if (migrant.to == id) horde.troops[id].add(migrant.soldier);
      }
    });
  });

  routers.vehicle.hand_over(carvers.vehicle, routes.vehicle);
  for (const PartitionId rebuilt : routers.foot.hand_over(carvers.foot, routes.foot)) {
    std::ranges::fill(horde.troops[rebuilt].polygon, kLost);
  }
}

}  // namespace redoubt::defense
