#include <gtest/gtest.h>

#include "server/engine/pool.hpp"
#include "tests/games/rally/test_rally.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::rally {
namespace {

Setup crowded() {
  return {bundled("quarry"),
          {.teams = true,
           .score_to_win = 0,
           .cars = 120,
           .flags = 12,
           .crates = 100,
           .ai = {Strength::strong, Strength::weak}}};
}

void play_to(Game& match, Tick end, const engine::Schedule& schedule = engine::kSerial) {
  while (match.status().tick < end) {
    Random random(match.status().tick / 8);
    const game::Input input{write_controls({1, random.between(-1, 1), random.below(6) == 0, true})};
    std::vector<game::Command> commands{{0, 0, input}};
    if (match.status().tick == 0) commands = {{0, 0, game::Join{1}}, {0, 0, game::Start{}}};
    match.tick(commands, schedule);
  }
}

TEST(Determinism, EveryScheduleAndThreadCountGivesOneHash) {
  Game serial(crowded());
  play_to(serial, 300);
  EXPECT_GT(serial.state().progress.car_contacts, 100);
  std::vector<engine::Schedule> schedules(engine::kSchedules.begin(), engine::kSchedules.end());
  schedules.push_back({.name = "shuffled", .shuffle = true});
  for (const engine::Schedule& schedule : schedules) {
    for (const int threads : {2, 5}) {
      Game match(crowded());
      engine::Pool(threads).run([&] { play_to(match, 300, schedule); });
      EXPECT_EQ(match.state_hash(), serial.state_hash()) << schedule.name << " on " << threads;
    }
  }
}

TEST(Determinism, ARestoredMatchGoesOnAlikeFromAnyTick) {
  Game original(crowded());
  for (Tick tick = 1; tick < 500; tick += 37) {
    play_to(original, tick);
    Game restored(crowded());
    ASSERT_EQ(problem_of(restored.restore(original.saved_state())), "no problem");
    play_to(original, tick + 20);
    play_to(restored, tick + 20);
    ASSERT_EQ(restored.state_hash(), original.state_hash()) << "from tick " << tick;
  }
}

TEST(Determinism, StateThatDoesNotFitIsRefusedAndChangesNothing) {
  Game match(crowded());
  const std::uint64_t hash = match.state_hash();
  const std::vector<void (*)(State&)> faults{
      [](State& s) { s.plans.pop_back(); },
      [](State& s) { s.drivers[0].team = 3; },
      [](State& s) { s.drivers[0].seat = kSeats; },
      [](State& s) { s.drivers[0].seat = s.drivers[1].seat = 0; },
      [](State& s) { s.vehicles[0].body.position.x = NAN; },
      [](State& s) { s.progress.team_scores.clear(); },
      [](State& s) { ++s.version; }};
  for (const auto fault : faults) {
    State state = match.state();
    fault(state);
    EXPECT_FALSE(match.restore(engine::save_state(state)));
    EXPECT_EQ(match.state_hash(), hash);
  }
}

}  // namespace
}  // namespace redoubt::rally
