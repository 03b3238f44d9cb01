#include <algorithm>
#include <array>

#include "server/engine/scratch.hpp"
#include "server/games/defense/crowd/contact.hpp"
#include "server/games/defense/crowd/halo.hpp"
#include "server/games/defense/crowd/march.hpp"
#include "server/games/defense/crowd/prefetch.hpp"
#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/crowd/small_horde.hpp"
#include "server/games/defense/crowd/steering.hpp"
#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

// Rough costs for each soldier, by which the forks are cut.
constexpr std::size_t kHaloNs = 2;
constexpr std::size_t kJostleNs = 16;
constexpr std::size_t kSteerNs = 20;
constexpr std::size_t kStepNs = 10;

struct PartitionScratch {
  std::vector<Vec3> halo_soldiers;
  Crowd crowd;
  std::vector<HullGroup> hull_groups;
  std::vector<MarchResult> results;  // by block
};

// Partitions steer on alternate ticks in a checkerboard pattern, which balances the load.
bool steers(const PartitionGrid& grid, PartitionId id, Tick tick) {
  return (tick + grid.column_of(id) + grid.row_of(id)) % kSteeringTicks == 0;
}

void sum_jostles(const Level& level, PartitionId id, const PartitionSoldiers& soldiers,
                 const Halos& halos, PartitionScratch& scratch, Fork& fork) {
  Crowd& crowd = scratch.crowd;
  gather_halo_soldiers(level.grid, id, halos, scratch.halo_soldiers);
  crowd.has_floors = !level.terrain->mesh.empty();
  crowd.sort(level.grid.corner_of(id), soldiers, scratch.halo_soldiers);
  fork.each(
      crowd.grid.strips.count,
      [&](std::size_t strip) { return crowd.size_of(static_cast<int>(strip)) * kJostleNs; },
      [&](std::size_t strip) { jostle(crowd, static_cast<int>(strip)); });
}

std::span<const MarchResult> march_blocks(const MarchContext& context, PartitionSoldiers& soldiers,
                                          std::vector<MarchResult>& results, Fork& fork) {
  const std::size_t blocks = soldiers.block_count();
  grow_to(blocks, results);
  if (blocks == 1) {
    march(context, soldiers.block(0), results.front());
    return std::span(results).first(1);
  }
  // Walls and bodies make exceptions, which cost many times more.
  const bool is_open_ground =
      context.hulls.empty() && context.routes.mesh.tile(context.partition).polygons.size() == 1;
  const std::size_t soldier_ns =
      (context.crowd != nullptr ? kSteerNs : kStepNs) * (is_open_ground ? 1 : 2);
  fork.each(
      blocks, [&](std::size_t /*block*/) { return SoldierBlock::kMaxRows * soldier_ns; },
      [&](std::size_t block) { march(context, soldiers.block(block), results[block]); });
  return std::span(results).first(blocks);
}

void add_shoves(const MarchContext& context, std::span<const MarchResult> results, Shoves& shoves) {
  for (std::size_t i = 0; i < context.hulls.size(); ++i) {
    Shove sum{context.hulls[i].body_row};
    for (const MarchResult& result : results) {
      sum.impulse_ns += result.shoves[i].impulse_ns;
      sum.damage += result.shoves[i].damage;
    }
    sum.impulse_ns = no_longer_than(sum.impulse_ns, context.hulls[i].mass_kg * kMaxShoveSpeedMps);
    if (sum.impulse_ns != Vec2{} || sum.damage > 0) shoves.add(context.partition, sum);
  }
}

// Partitions see each other only through these copies, so each can then move in place.
void copy_halos(const Setup& setup, const Progress& progress, const Routes& routes,
                const Horde& horde, const Census& census, Halos& halos, Fork& fork) {
  const PartitionGrid& grid = setup.level->grid;
  halos.clear();
  fork.each(grid.count(), census.costs(kHaloNs), [&](std::size_t index) {
    const auto id = static_cast<PartitionId>(index);
    if (census.soldiers[id] == 0) return;
    prefetch_polygons(horde.partitions[id], routes.foot, id);
    copy_halo(grid, id, horde.partitions[id], steers(grid, id, progress.tick), halos);
  });
}

}  // namespace

void march_horde(const Setup& setup, const Progress& progress, const Routes& routes,
                 const Sites& sites, const Traffic& traffic, const Census& census, Horde& horde,
                 Halos& halos, Departures& departures, Casualties& casualties, Shoves& shoves,
                 Strikes& strikes, Fork& fork) {
  const PartitionGrid& grid = setup.level->grid;
  std::array<float, kMaxKinds> kind_speeds_mps{};
  std::ranges::transform(setup.rules->enemies, kind_speeds_mps.begin(), &EnemyKind::speed_mps);
  const auto context_of = [&](PartitionId id) {
    return MarchContext{setup,           progress, routes.foot,         sites,
                        kind_speeds_mps, id,       traffic.hulls.in(id)};
  };
  const auto post = [&](PartitionId id, const MarchResult& result) {
    departures.add_all(id, result.departures);
    casualties.add_all(id, result.casualties);
    strikes.add_all(id, result.strikes);
  };
  departures.clear();
  casualties.clear();
  shoves.clear();
  strikes.clear();

  const bool is_small = census.total <= SmallHorde::kMaxSoldiers;
  if (!is_small) {
    copy_halos(setup, progress, routes, horde, census, halos, fork);
  } else if (progress.tick % kSteeringTicks == 0) {
    for (const PartitionId id : census.occupied)
      prefetch_polygons(horde.partitions[id], routes.foot, id);
    const engine::Scratch<SmallHorde> small;
    thread_local MarchResult result;
    small->start(census.total);
    for (const PartitionId id : census.occupied) {
      result.clear(0);
      small->add(context_of(id), horde.partitions[id].block(0), result);
      post(id, result);
    }
    small->steer(progress.tick, !setup.level->terrain->mesh.empty());
  }

  const auto cost_ns = [&](std::size_t i) {
    return census.soldiers[census.occupied[i]] * (kJostleNs + kSteerNs + kStepNs) / kSteeringTicks;
  };
  fork.each(census.occupied.size(), cost_ns, [&](std::size_t i, Fork& nested) {
    const PartitionId id = census.occupied[i];
    const engine::Scratch<PartitionScratch> borrowed;
    PartitionScratch& scratch = *borrowed;
    PartitionSoldiers& soldiers = horde.partitions[id];
    MarchContext context = context_of(id);
    if (!context.hulls.empty()) {
      group_hulls(context.hulls, grid.corner_of(id), scratch.hull_groups);
      context.hull_groups = scratch.hull_groups;
    }
    if (!is_small && steers(grid, id, progress.tick)) {
      sum_jostles(*setup.level, id, soldiers, halos, scratch, nested);
      context.crowd = &scratch.crowd;
    }

    const std::span results = march_blocks(context, soldiers, scratch.results, nested);
    for (const MarchResult& result : results) post(id, result);
    add_shoves(context, results, shoves);
  });
}

}  // namespace redoubt::defense
