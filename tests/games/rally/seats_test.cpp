#include <gtest/gtest.h>

#include "tests/games/rally/test_rally.hpp"

namespace redoubt::rally {
namespace {

TEST(Seats, PlayersTakeTheAisCarsAndThenGetMore) {
  EXPECT_EQ(TestRally({.cars = 10}, 3).state().vehicles.size(), 10);
  TestRally full({.cars = 10}, kSeats);
  EXPECT_EQ(full.state().vehicles.size(), kSeats);
  for (PlayerId seat = 0; seat < 7; ++seat) full.command(seat, game::Vacate{});
  EXPECT_EQ(full.state().vehicles.size(), 10);
  EXPECT_EQ(std::ranges::count(full.state().drivers, kNoPlayer, &Driver::seat), 1);
}

TEST(Seats, ANewcomerStartsFromNothingAndAPlayerWhoReturnsKeepsTheirFlags) {
  TestRally rally({.cars = 2, .flags = 0, .flag_respawn_s = 600});
  rally.put_flag(flat(rally.body().position));
  rally.run(1);
  rally.command(0, game::Join{7});
  EXPECT_EQ(rally.driver(0).score.flags, 0);
  rally.command(5, game::Join{1});
  EXPECT_EQ(rally.driver(5).score.flags, 1);
}

TEST(Seats, TeamsFillEvenlyAndCanBeSwitchedOnlyBeforeTheStart) {
  Game match({plain(), {.teams = true, .cars = 4}});
  const auto team_after = [&](PlayerId seat, decltype(game::Command::action) action) {
    match.tick(std::array{game::Command{seat, 1, std::move(action)}}, engine::kSerial);
    return match.state().drivers[car_in_seat(match.state().drivers, seat).value()].team;
  };
  const game::Action change{{1}};
  EXPECT_EQ(team_after(0, game::Join{1}), 1);
  EXPECT_EQ(team_after(1, game::Join{2}), 2);
  EXPECT_EQ(team_after(1, change), 1);
  EXPECT_EQ(team_after(1, game::Start{}), 1);
  EXPECT_EQ(team_after(1, change), 1);
  EXPECT_EQ(match.result_of(1).refusal, wire::Refusal::AlreadyStarted);
  EXPECT_EQ(match.state().vehicles.size(), 4);
}

TEST(Seats, BadCommandsAreRefusedAndTheHornIsLimited) {
  TestRally rally;
  EXPECT_EQ(rally.command(0, game::Action{{0}}).refusal, wire::Refusal::Accepted);
  EXPECT_EQ(rally.command(0, game::Action{{0}}).refusal, wire::Refusal::TooFast);
  EXPECT_EQ(rally.command(3, game::Action{{0}}).refusal, wire::Refusal::NotAPlayer);
  for (const game::Bytes& bytes :
       {game::Bytes{}, game::Bytes{1}, game::Bytes{9}, game::Bytes{0, 0}}) {
    EXPECT_EQ(rally.command(0, game::Action{bytes}).refusal, wire::Refusal::NotAllowed);
  }
}

TEST(Seats, EverySeatedPlayerHasOneCarWhateverHappens) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    Game match({plain(), {.teams = seed % 2 == 0, .cars = random.below(8)}, seed});
    for (int i = 0; i < 300; ++i) {
      const std::array<decltype(game::Command::action), 6> actions{game::Join{random.below(20)},
                                                                   game::Join{random.below(20)},
                                                                   game::Leave{},
                                                                   game::Vacate{},
                                                                   game::Action{{1}},
                                                                   game::Start{}};
      const auto seat = static_cast<PlayerId>(random.below(kSeats + 1));
      match.tick(std::array{game::Command{seat, 1, actions.at(random.below(i < 150 ? 5 : 6))}},
                 engine::kSerial);
      const State& state = match.state();
      for (PlayerId each = 0; each < kSeats; ++each) {
        ASSERT_EQ(std::ranges::count(state.drivers, each, &Driver::seat),
                  std::ranges::count(state.players, each, &Player::seat))
            << "seed " << seed;
      }
      ASSERT_GE(state.vehicles.size(), match.setup().rules.cars);
    }
  }
}

}  // namespace
}  // namespace redoubt::rally
