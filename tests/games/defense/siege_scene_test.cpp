// Short enough for the sanitizers to run in CI, yet it has every stage and schedule on many
// threads.
#include "server/bench/scene.hpp"

#include <gtest/gtest.h>

#include "server/engine/pool.hpp"

namespace redoubt::bench {
namespace {

TEST(Scene, ASiegeIsFoughtAndPublishedUnderEveryScheduleInTurn) {
  engine::Pool(4).run([] {
    const auto scene =
        Scene::make({.enemies = 3000, .bodies = 40, .towers = 40, .map = "meadow", .viewers = 3})
            .value();
    const defense::Totals& totals = scene->game().state().totals;
    for (const engine::Schedule& schedule : engine::kSchedules) {
      SCOPED_TRACE(schedule.name);
      const defense::Totals before = totals;
      const std::uint64_t bytes_before = scene->bytes_published();
      for (Tick tick = 0; tick < kTicksPerSecond; ++tick) scene->tick(schedule);
      EXPECT_GT(totals.kills, before.kills);
      EXPECT_GT(totals.blasts, before.blasts);
      EXPECT_GT(totals.tiles_rebuilt, before.tiles_rebuilt);
      EXPECT_GT(scene->bytes_published(), bytes_before);
    }
  });
}

}  // namespace
}  // namespace redoubt::bench
