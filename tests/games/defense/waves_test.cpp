// The course of a match: waves, credits, goals, and that nothing holds a wave for ever.
#include "server/games/defense/build_preview.hpp"
#include "server/games/defense/wave_schedule.hpp"
#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

Rules two_waves() {
  Rules rules = test_rules();
  rules.goal = Goal::clear;
  rules.call_credits_per_s = 3;
  rules.waves = {wave_of(kSoldier, 10, 2), wave_of(kSoldier, 7)};
  rules.waves[1].start_s = 60;
  rules.waves[1].credits = 500;
  return rules;
}

TEST(Waves, OneCanBeCalledEarlyForABonusOnceTheLastHasEntered) {
  TestGame test(setup_of(two_waves()));
  EXPECT_EQ(test.order(CallWave{}).refusal, Refusal::no_wave_to_call);
  test.order(Start{});
  EXPECT_EQ(test.order(CallWave{}).refusal, Refusal::no_wave_to_call);
  test.run(to_ticks(10) - 2);
  EXPECT_EQ(test.order(CallWave{}).refusal, Refusal::none);
  test.run(kTicksPerSecond);
  EXPECT_EQ(test.state().totals.spawned, 17);
  EXPECT_EQ(test.state().players.seats[1].earned, (50 * 3) + 500);
  EXPECT_EQ(test.order(CallWave{}).refusal, Refusal::no_wave_to_call);
  test.order(Join{}, 2);
  EXPECT_EQ(test.state().players.seats[2].credits, 100'000 + 500) << "a latecomer's purse";
}

TEST(Waves, ClearingTheLastWinsAndALullBeforeItDoesNot) {
  TestGame test(setup_of(two_waves()));
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().progress.over(); }, 100));
  EXPECT_EQ(test.state().progress.phase, Phase::won);
  EXPECT_EQ(test.state().totals.arrivals, 17);
}

TEST(Waves, EndlessOnesComeRoundAgainEverStronger) {
  Rules rules = two_waves();
  EXPECT_FALSE(wave_number(rules, 2));
  rules.goal = Goal::endless;
  rules.repeated_waves = 2;
  rules.repeat_growth = 2;
  const DueWave fifth = wave_number(rules, 4).value();
  EXPECT_EQ(fifth.wave, rules.waves.data());
  EXPECT_EQ(fifth.start, to_ticks(60 + (3 * 30)));
  EXPECT_EQ(fifth.health_scale, 8);
}

TEST(Waves, HealthGrowsWithPlayersAndDifficulty) {
  Rules rules = two_waves();
  rules.health_per_extra_player = 0.5F;
  rules.difficulty_scales = {1, 0.5F, 2};
  auto setup = setup_of(rules);
  setup.difficulty = Difficulty::hard;
  TestGame test(setup);
  test.order(Start{});
  EXPECT_EQ(test.soldiers().at(0).health, 20 * 1.5 * 2);
}

TEST(Waves, OpeningAndClosingTwoEqualRoutesInTurnCannotHoldOne) {
  Rules rules = two_waves();
  rules.waves.resize(1);
  rules.patience_s = 30;
  TestGame test(setup_of(rules));
  std::vector<Command> wall;
  for (int row = 2; row < kFieldRows - 2; ++row) wall.push_back({0, 0, Build{kWall, {24, row}}});
  test.order_all(wall);
  const std::array<Cell, 2> gaps{Cell{24, 1}, Cell{24, kFieldRows - 2}};

  test.order(Start{});

  // Each gap is shut, with both its cells, just as the leader nears it.
  std::vector<EntityId> plug;
  int swaps = 0;
  while (!test.state().progress.over() && test.state().progress.elapsed < to_ticks(150)) {
    test.run(1);
    const Cell gap = gaps[swaps % 2];
    const auto nears = [&](const Soldier& each) {
      return distance(flat(each.position), centre_of(gap)) < 9;
    };
    if (swaps > 0 && std::ranges::none_of(test.soldiers(), nears)) continue;
    if (!std::ranges::all_of(
            plug, [&](EntityId id) { return test.order(Sell{id}).refusal == Refusal::none; }))
      continue;
    plug = {test.order(Build{kWall, gap}).structure,
            test.order(Build{kWall, {24, swaps % 2 == 0 ? 0 : kFieldRows - 1}}).structure};
    ++swaps;
  }
  EXPECT_GE(swaps, 3);
  EXPECT_EQ(test.state().progress.phase, Phase::won);
}

TEST(Waves, TanksAndAHordeTogetherAllComeThroughNarrowLanes) {
  Rules rules = two_waves();
  rules.waves = {wave_of(kSoldier, 1500, 20), wave_of(kTank, 15, 20)};
  TestGame test(setup_of(rules));
  test.wall_off(18, 4, 2);
  test.wall_off(21, 25, 2);
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().progress.over(); }, 400));
  EXPECT_EQ(test.state().totals.arrivals, 1515);
}

TEST(Credits, CanBeGivenButNotTakenOrConjured) {
  TestGame test(setup_of(test_rules()));
  EXPECT_EQ(test.order(Give{1, -5}).refusal, Refusal::too_few_credits);
  EXPECT_EQ(test.order(Give{1, 100'001}).refusal, Refusal::too_few_credits);
  EXPECT_EQ(test.order(Give{0, 5}).refusal, Refusal::no_such_player);
  EXPECT_EQ(test.order(Give{2, 5}).refusal, Refusal::no_such_player);
  EXPECT_EQ(test.order(Give{1, 5}).refusal, Refusal::none);
  EXPECT_EQ(test.state().players.seats[0].credits, 99'995);
  EXPECT_EQ(test.state().players.seats[1].credits, 100'005);
}

TEST(BuildPreview, GivesTheGamesOwnVerdictAndTheRouteAfterIt) {
  TestGame test(setup_of(test_rules()));
  test.wall_off(24, 15, 14);
  BuildPreview preview(test.game.setup());
  const float straight_m = preview.as_it_is(BuildState(test.state())).routes.at(0).length_m;
  EXPECT_NEAR(straight_m, 78, 0.3);
  std::ptrdiff_t refusals = 0;
  float last_m = straight_m;
  for (int row = 15; row < 29; ++row) {
    const Survey survey =
        preview.after(BuildState(test.state()), 0, std::array{Build{kWall, {24, row}}});
    EXPECT_EQ(survey.refusal, test.order(Build{kWall, {24, row}}).refusal);
    refusals += survey.refusal == Refusal::would_seal_base ? 1 : 0;
    if (!survey.routes.empty()) last_m = survey.routes[0].length_m;
  }
  EXPECT_EQ(refusals, 2);
  EXPECT_GT(last_m, straight_m + 8);
}

TEST(BuildPreview, JudgesALineAsItsBuildsWouldBeJudgedInTurn) {
  TestGame test(setup_of(test_rules()));
  test.wall_off(24, 15, 14);
  std::vector<Build> line;
  for (int row = 14; row < 29; ++row) line.push_back({kWall, {24, row}});
  BuildPreview preview(test.game.setup());
  const Survey survey = preview.after(BuildState(test.state()), 0, line);

  std::vector<bool> accepted;
  accepted.reserve(line.size());
  for (const Build& build : line) accepted.push_back(test.order(build).refusal == Refusal::none);
  EXPECT_EQ(survey.accepted, accepted);
  EXPECT_EQ(std::ranges::count(accepted, false), 3);
  EXPECT_EQ(survey.refusal, Refusal::occupied);
  EXPECT_EQ(survey.routes.at(0).length_m,
            preview.as_it_is(BuildState(test.state())).routes.at(0).length_m);
}

}  // namespace
}  // namespace redoubt::defense
