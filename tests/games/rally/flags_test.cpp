#include <gtest/gtest.h>

#include "tests/games/rally/test_rally.hpp"

namespace redoubt::rally {
namespace {

TEST(Flags, OneIsTakenByTheNearestCarAndReplacedAfterAWhile) {
  TestRally rally({.cars = 0, .flags = 0, .flag_respawn_s = 2}, 2);
  rally.put(0, {45, 100});
  rally.put(1, {50, 100});
  rally.put_flag({48, 100});
  rally.run(1);
  EXPECT_EQ(rally.driver(0).score.flags, 0);
  EXPECT_EQ(rally.driver(1).score.flags, 1);
  rally.run(59);
  EXPECT_TRUE(rally.state().flags.list.empty());
  rally.run(1);
  ASSERT_EQ(rally.state().flags.list.size(), 1);
  EXPECT_GT(distance(flat(rally.state().flags.list[0].at), {48, 100}), 20);
}

TEST(Flags, ThoseThatAppearTogetherKeepApart) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Game match({plain(), {.cars = 0, .flags = 15}, seed});
    match.tick({}, engine::kSerial);
    const std::vector<Flag>& flags = match.state().flags.list;
    ASSERT_EQ(flags.size(), 15);
    for (std::size_t i = 0; i < flags.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) EXPECT_GT(glm::distance(flags[i].at, flags[j].at), 10);
    }
  }
}

TEST(Flags, TheScoreEndsTheMatch) {
  TestRally rally({.score_to_win = 2, .cars = 0, .flags = 0});
  for (int i = 0; i < 2; ++i) {
    EXPECT_FALSE(rally.match.status().is_over());
    rally.put_flag(flat(rally.body().position));
    rally.run(1);
  }
  EXPECT_EQ(rally.match.status().phase, wire::Phase::Won);
  EXPECT_EQ(rally.state().progress.winner, rally.body().id);
  EXPECT_EQ(game::stat_named(rally.match.players()[0].stats, "flags"), 2);
}

TEST(Flags, TheClockEndsItAndATieGoesToWhoeverGotThereFirst) {
  TestRally rally({.duration_s = 5, .cars = 0, .flags = 0, .flag_respawn_s = 60}, 2);
  for (const PlayerId seat : {1, 0}) {
    rally.put_flag(flat(rally.body(seat).position));
    rally.run(1);
  }
  rally.run(147);
  EXPECT_FALSE(rally.match.status().is_over());
  rally.run(1);
  EXPECT_EQ(rally.state().progress.winner, rally.body(1).id);
}

TEST(Flags, AMatchThatTheAiWinsIsLost) {
  TestRally rally({.score_to_win = 2, .cars = 3});
  rally.run(1800);
  EXPECT_EQ(rally.match.status().phase, wire::Phase::Lost);
  EXPECT_NE(rally.state().progress.winner, 0);
}

struct Teams : testing::Test {
  Teams() {
    rally.put(0, {48, 128});
    rally.put_flag({48, 128});
    rally.run(1);
  }

  // Seats 0 and 2 are of the first team.
  TestRally rally{{.teams = true, .cars = 0, .flags = 0, .flag_respawn_s = 60}, 3};
};

TEST_F(Teams, AFlagScoresOnlyAtItsCarriersHome) {
  EXPECT_TRUE(rally.driver().carries_flag);
  rally.put(1, {20, 128});
  rally.put(2, {76, 128});
  for (const Team team : {2, 1}) {
    EXPECT_EQ(rally.state().progress.captures, 0);
    rally.put(0, flat(plain().home_of(team)));
    rally.run(2);
  }
  EXPECT_EQ(rally.state().progress.team_scores[0].flags, 1);
  EXPECT_FALSE(rally.driver().carries_flag);
}

TEST_F(Teams, TheResultSaysWhoWon) {
  rally.put(0, flat(plain().home_of(1)));
  rally.run(to_ticks(rally.match.setup().rules.duration_s));
  for (const game::Player& player : rally.match.players()) {
    EXPECT_EQ(game::stat_named(player.stats, "team"), player.seat == 1 ? 2 : 1);
    EXPECT_EQ(game::stat_named(player.stats, "won"), player.seat == 1 ? 0 : 1);
  }
}

TEST_F(Teams, ACarCarriesOneFlagAtATime) {
  rally.put_flag({48, 128});
  rally.run(2);
  EXPECT_EQ(rally.state().flags.list.at(1).carrier, kNoEntity);
}

TEST_F(Teams, ARivalKnocksAFlagLooseAndATeamMateDoesNot) {
  for (const PlayerId rammer : {2, 1}) {
    EXPECT_TRUE(rally.driver().carries_flag);
    rally.put(2, {10, 128});
    rally.put(0, {48, 128});
    rally.put(rammer, {40, 128}, {1, 0}, 18);
    rally.run(15);
  }
  EXPECT_FALSE(rally.driver().carries_flag);
  EXPECT_EQ(rally.state().flags.list.at(0).carrier, kNoEntity);
}

TEST_F(Teams, APlayerWhoLeavesDropsTheFlag) {
  rally.command(0, game::Vacate{});
  EXPECT_EQ(rally.state().flags.list.at(0).carrier, kNoEntity);
}

}  // namespace
}  // namespace redoubt::rally
