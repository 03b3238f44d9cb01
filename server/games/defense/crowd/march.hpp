// Steers and moves one block of a partition's soldiers. Blocks do not affect each other, so a full
// partition can spread over the threads.
#pragma once

#include <vector>

#include "server/games/defense/caches.hpp"
#include "server/games/defense/crowd/contact.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/setup.hpp"

namespace redoubt::defense {

// What all the blocks of a partition read.
struct MarchContext {
  const Setup& setup;
  const Progress& progress;
  const nav::Routes& routes;
  const Sites& sites;
  std::span<const float> kind_speeds_mps;
  PartitionId partition = 0;
  std::span<const Hull> hulls;
  std::span<const HullGroup> hull_groups;
  const Crowd* crowd = nullptr;  // with its jostles summed; null unless the partition steers now

  // By polygon of the partition's tile.
  [[nodiscard]] std::span<const nav::Heading> headings() const {
    return {routes.field.data() + routes.mesh.number_of({static_cast<std::uint16_t>(partition), 0}),
            routes.mesh.tile(partition).polygons.size()};
  }
};

struct alignas(64) MarchResult {
  std::vector<Departure> departures;
  std::vector<Casualty> casualties;
  std::vector<Strike> strikes;
  std::vector<Shove> shoves;  // one for each hull

  void clear(std::size_t hulls) {
    departures.clear();
    casualties.clear();
    strikes.clear();
    shoves.assign(hulls, {});
  }
};

// For a soldier that is lost, or has no route. The latter strikes or dies, which adds to the
// result.
[[nodiscard]] nav::Heading exceptional_heading(const MarchContext& context,
                                               const SoldierBlock& soldiers, std::uint32_t row,
                                               MarchResult& result);

// Replaces the result.
void march(const MarchContext& context, const SoldierBlock& soldiers, MarchResult& result);

}  // namespace redoubt::defense
