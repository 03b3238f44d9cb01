#include <hwy/targets.h>

#include "server/bench/scene.hpp"
#include "server/engine/pool.hpp"
#include "server/game/game.hpp"
#include "shared/core/file.hpp"
#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

using Hashes = std::vector<std::uint64_t>;

// Everything at once: waves of both gaits, blasts, wrecks, and a build or sale in every tick.
Setup battle(std::uint64_t seed = 1) {
  static const auto level =
      level_of(terrain::generate_terrain({.size_m = {160, 160}}), {81, 81}, {{9, 81}, {81, 9}})
          .value();
  Setup setup = setup_of(test_rules(), level);
  setup.seed = seed;
  setup.load = {.enemies = 3000, .vehicles = 12, .props = 30};
  return setup;
}

Hashes play(Game& game, bench::Defender& defender, Tick ticks,
            const engine::Schedule& schedule = engine::kSerial) {
  Hashes hashes;
  for (Tick tick = 0; tick < ticks; ++tick) {
    game.tick(defender.next_commands(game), schedule);
    hashes.push_back(game.state_hash());
  }
  return hashes;
}

Hashes play_battle(const engine::Schedule& schedule, int threads, std::uint64_t seed = 1) {
  Game game(battle(seed));
  bench::Defender defender(20, 1);
  Hashes hashes;
  engine::Pool(threads).run([&] { hashes = play(game, defender, 150, schedule); });
  EXPECT_GT(game.state().totals.blasts, 5);
  EXPECT_GT(game.state().totals.kills, 50);
  return hashes;
}

TEST(Determinism, EveryScheduleAndThreadCountGivesTheSameHashAtEveryTick) {
  const Hashes expected = play_battle(engine::kSerial, 1);
  for (const engine::Schedule& schedule : engine::kSchedules) {
    for (const int threads : {1, 2, 8}) {
      EXPECT_EQ(play_battle(schedule, threads), expected) << schedule.name << " on " << threads;
    }
  }
  EXPECT_EQ(play_battle({.shuffle = true}, 1), expected);
  EXPECT_NE(play_battle(engine::kSerial, 1, 2).back(), expected.back());
}

TEST(Determinism, EveryInstructionSetGivesTheSameHashes) {
  const Hashes expected = play_battle(engine::kSerial, 1);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(play_battle(engine::kSerial, 1), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// A wave that overflows its spawn, and fills partitions with several blocks of soldiers.
Hashes play_jam(const engine::Schedule& schedule, int threads, bool restores = false) {
  Rules rules = test_rules();
  rules.waves = {wave_of(kSoldier, 6000), wave_of(kTank, 2)};
  std::optional<TestGame> test(std::in_place, setup_of(rules));
  test->order_all(
      {{0, 0, Build{kCannon, {12, 16}}}, {0, 0, Build{kGun, {10, 12}}}, {0, 0, Start{}}});
  Hashes hashes;
  engine::Pool(threads).run([&] {
    engine::PoolFork fork(schedule);
    Checkpoint checkpoint;
    for (Tick tick = 1; tick <= 60; ++tick) {
      test->game.tick({}, schedule);
      hashes.push_back(test->game.state_hash(fork));
      if (tick % 25 != 0) continue;
      test->game.save(checkpoint, fork);
      if (restores) {
        ASSERT_TRUE(test.emplace(setup_of(rules)).game.restore(checkpoint));
      }
    }
  });
  EXPECT_GT(test->state().horde.partitions.front().block_count(), 3);
  EXPECT_GT(test->state().totals.blasts, 0);
  return hashes;
}

TEST(Determinism, AJamGivesOneHashOverSchedulesInstructionSetsAndRestores) {
  const Hashes expected = play_jam(engine::kSerial, 1);
  for (const engine::Schedule& schedule : engine::kSchedules)
    EXPECT_EQ(play_jam(schedule, 8), expected) << schedule.name;
  EXPECT_EQ(play_jam(engine::kForkJoin, 2, /*restores=*/true), expected);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(play_jam(engine::kForkJoin, 2), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Checkpoint, IsDueMoreOftenTheLargerTheHorde) {
  const auto is_due = [](std::size_t soldiers, Tick tick) {
    TestGame test(setup_of(test_rules()));
    test.edit([&](State& state) {
      state.progress.tick = tick;
      for (std::size_t i = 0; i < soldiers; ++i) state.horde.partitions[0].add({});
    });
    return test.game.is_checkpoint_due();
  };
  EXPECT_TRUE(is_due(0, game::kCheckpointTicks));
  EXPECT_FALSE(is_due(200'000, 300));
  EXPECT_TRUE(is_due(250'000, 300));
  EXPECT_FALSE(is_due(250'000, 150));
  EXPECT_TRUE(is_due(1'000'000, 150));
  EXPECT_FALSE(is_due(1'000'000, 75));
}

TEST(Checkpoint, LoadedIntoAFreshWorldItContinuesWithTheSameHashes) {
  Game original(battle());
  bench::Defender defender(20, 1);
  for (const Tick ticks : {1, 70, 45}) {
    play(original, defender, ticks);
    Game copy(battle());
    ASSERT_TRUE(copy.restore(decode_checkpoint(encode(original.save())).value()));
    bench::Defender twin = defender;
    EXPECT_EQ(play(copy, twin, 60), play(original, defender, 60));
  }
}

TEST(Checkpoint, SavingOnScheduleChangesNothing) {
  Game saved(battle());
  Game unsaved(battle());
  bench::Defender defender(20, 1);
  bench::Defender twin = defender;
  play(saved, defender, game::kCheckpointTicks);
  play(unsaved, twin, game::kCheckpointTicks);
  std::ignore = saved.save();
  EXPECT_EQ(play(saved, defender, 30), play(unsaved, twin, 30));
}

TEST(Checkpoint, TheHashCoversEnemiesBodiesStructuresAndCredits) {
  TestGame test(battle());
  test.order(Build{kWall, {10, 10}});
  const std::vector<std::function<void(State&)>> changes{
      [](State& state) { state.horde.partitions.back().health.back() -= 1; },
      [](State& state) { state.bodies.rigid.back().spin.x += 1; },
      [](State& state) { state.structures.list.back().health -= 1; },
      [](State& state) { ++state.players.seats.back().credits; }};
  for (const auto& change : changes) {
    const std::uint64_t before = test.game.state_hash();
    test.edit(change);
    EXPECT_NE(test.game.state_hash(), before);
  }
}

TEST(Checkpoint, Version1OpensWhole) {
  const std::string bytes =
      read_file("tests/games/defense/fixtures/checkpoint_v1.bin", kMebibyte).value();
  TestGame test(setup_of(test_rules()));
  ASSERT_TRUE(
      test.game.restore(decode_checkpoint(game::Bytes(bytes.begin(), bytes.end())).value()));
  const State& state = test.state();
  EXPECT_EQ(state.progress.tick, 43);
  EXPECT_EQ(state.progress.phase, Phase::running);
  EXPECT_EQ(state.players.seats.at(1).credits, 100'000 - 60);
  EXPECT_EQ(state.structures.list.at(0).cell, (Cell{20, 5}));
  EXPECT_EQ(state.bodies.actors.at(0).health, 55);
  EXPECT_EQ(test.soldiers().at(0).health, 7);
  EXPECT_EQ(test.game.routes().foot.obstacles.size(), 2);
  EXPECT_TRUE(test.run_until([&] { return state.totals.arrivals == 1; }, 30));
}

TEST(Checkpoint, OneThatIsDamagedOrOfAnotherMapIsRefused) {
  TestGame test(battle());
  game::Bytes bytes = encode(test.game.save());
  EXPECT_EQ(Game(setup_of(test_rules())).restore(decode_checkpoint(bytes).value()).error().cause,
            "it is of a map with another size than trial");
  EXPECT_EQ(decode_checkpoint(std::span(bytes).first(bytes.size() - 1)).error().cause,
            "it is damaged or cut short");
  bytes[bytes.size() / 2] ^= 1;
  EXPECT_EQ(decode_checkpoint(bytes).error().cause, "it is damaged or cut short");
  EXPECT_EQ(decode_checkpoint({}).error().cause, "this is not a checkpoint");
}

}  // namespace
}  // namespace redoubt::defense
