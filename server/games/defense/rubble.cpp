#include "server/games/defense/rubble.hpp"

#include <algorithm>

#include "server/nav/router.hpp"

namespace redoubt::defense {
namespace {

constexpr Tick kRestTicks = to_ticks(0.7F);
// A vehicle in a queue stops and starts all the time, so it takes longer.
constexpr Tick kStalledTicks = to_ticks(4);

// Partitions are updated round robin in this many groups, each about as often as routes are solved.
// With more groups, more ticks would wait for a navmesh tile. With fewer, those would be longer.
constexpr Tick kGroups = 4;
constexpr Tick kTicksPerGroup = (nav::Router::kMaxRubbleSteps + 1) / kGroups;
static_assert(kTicksPerGroup % 2 == 0, "updates fall in ticks that have no snapshot or hash");

}  // namespace

bool is_rubble(const Actor& actor, Tick now) {
  const Tick rested = now - actor.rest_since;
  return (actor.role == Role::wreck && rested >= kRestTicks) ||
         (actor.role == Role::vehicle && rested >= kStalledTicks);
}

bool update_rubble(const PartitionGrid& grid, const Bodies& bodies, Tick now,
                   std::vector<nav::Obstacle>& listed) {
  if (now % kTicksPerGroup != 0) return false;
  const Tick group = now / kTicksPerGroup % kGroups;
  const auto is_due = [&](const Box& box) { return grid.at(flat(box.min)) % kGroups == group; };

  thread_local std::vector<nav::Obstacle> rubble;
  rubble.clear();
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    const Actor& actor = bodies.actors[row];
    if (is_rubble(actor, now) && is_due(actor.rest_box))
      rubble.push_back({bodies.rigid[row].id, actor.rest_box, true});
  }
  std::ranges::sort(rubble, {}, &nav::Obstacle::id);
  const auto updated = std::ssize(rubble);
  for (const nav::Obstacle& old : listed) {
    const bool has_moved = std::ranges::binary_search(rubble.begin(), rubble.begin() + updated,
                                                      old.id, {}, &nav::Obstacle::id);
    if (!is_due(old.box) && !has_moved) rubble.push_back(old);
  }
  std::ranges::sort(rubble, {}, &nav::Obstacle::id);
  if (rubble == listed) return false;
  listed = rubble;
  return true;
}

}  // namespace redoubt::defense
