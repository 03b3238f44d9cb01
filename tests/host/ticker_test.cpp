#include "server/host/ticker.hpp"

#include <gtest/gtest.h>

#include "tests/match/match_fixture.hpp"

namespace redoubt::host {
namespace {

using namespace std::chrono_literals;

using TickerTest = match::MatchFixture;

TEST_F(TickerTest, AJoinerGetsWelcomeThenRosterThenSnapshots) {
  const auto room = open();
  const match::TestVisitor ada(*room, "Ada");
  beat(4);
  std::vector<wire::ServerBody> types;
  for (const stream::SharedMessage& bytes : ada.link->messages) {
    types.push_back(flatbuffers::GetRoot<wire::ServerMessage>(bytes->data())->body_type());
  }
  using enum wire::ServerBody;
  ASSERT_EQ(types, (std::vector{Welcome, match::Roster, Snapshot, Snapshot}));
  EXPECT_EQ(ada.link->all<wire::Welcome>()[0]->invite_url()->str(), "http://site/?match=abc");
}

TEST_F(TickerTest, AMatchIsALobbyWherePlayersBuildUntilOneStartsIt) {
  const auto room = open();
  const match::TestVisitor ada(*room, "Ada");
  const match::TestVisitor watcher(*room, "", true);
  ASSERT_TRUE(room->post(ada.id, 41, match::build_at({16, 10})) &&
              room->post(watcher.id, 41, defense::Start{}));
  beat();
  EXPECT_EQ(ada.link->all<wire::Answer>().at(0)->refusal(), wire::Refusal::Accepted);
  EXPECT_EQ(ada.link->all<wire::Answer>().at(0)->sequence(), 41);
  EXPECT_EQ(watcher.link->all<wire::Answer>().at(0)->refusal(), wire::Refusal::NotAPlayer);
  EXPECT_EQ(room->summary().standing.stage, match::Stage::lobby);

  ASSERT_TRUE(room->post(ada.id, 42, defense::Start{}));
  beat();
  EXPECT_EQ(room->summary().standing.stage, match::Stage::running);
}

TEST_F(TickerTest, CommandsRunAsTheyCame) {
  const auto room = open();
  const match::TestVisitor ada(*room, "Ada");
  for (const std::uint32_t sequence : {9, 10, 90})
    ASSERT_TRUE(room->post(ada.id, sequence, match::build_at({16, 10})));
  beat();
  const auto answers = ada.link->all<wire::Answer>();
  ASSERT_EQ(answers.size(), 3);
  EXPECT_EQ(answers[0]->sequence(), 9);
  EXPECT_EQ(answers[0]->refusal(), wire::Refusal::Accepted);
  EXPECT_EQ(answers[2]->refusal(), wire::Refusal::Occupied);
  EXPECT_GT(answers[2]->reason()->size(), 0);
}

TEST_F(TickerTest, MatchesAreSpreadOverThePeriod) {
  for (int i = 0; i < 16; ++i) open(defense::SteadyLoad{1});
  std::map<Clock::time_point, int> turns;
  for (int i = 0; i < 16; ++i) {
    now = ticker.next_due().value();
    ++turns[now];
    ASSERT_TRUE(ticker.take_turn());
  }
  EXPECT_EQ(turns.size(), 8);
  for (const auto& [time, count] : turns) EXPECT_EQ(count, 2);
  EXPECT_GT(turns.rbegin()->first - turns.begin()->first, kTickPeriod * 3 / 4);
}

TEST_F(TickerTest, SmallMatchesKeepTimeWhileAHeavyOneHoldsThePool) {
  const auto heavy = open(defense::SteadyLoad{20'000});
  const auto small = open(defense::SteadyLoad{1});
  // The heavy match's first turn lasts ten periods, in which another thread takes what is due.
  on_tick = [this] {
    on_tick = {};
    beat(10);
  };
  ASSERT_TRUE(ticker.take_turn());
  EXPECT_EQ(small->summary().standing.tick, 10);
  beat(6);
  EXPECT_EQ(small->summary().standing.late_ticks, 0);
  EXPECT_GE(heavy->summary().standing.late_ticks, 10 - kMaxCatchUpTicks);
}

TEST_F(TickerTest, MatchesShareOneBakeAndOnlyThoseUnderWayTick) {
  const std::vector rooms{open(defense::SteadyLoad{50}), open(), open(defense::SteadyLoad{20'000})};
  beat(3);
  EXPECT_EQ(loads, 1);
  EXPECT_EQ(rooms[0]->summary().standing.tick, 3);
  EXPECT_EQ(rooms[0]->summary().standing.stage, match::Stage::running);
  EXPECT_EQ(rooms[1]->summary().standing.tick, 0);
  EXPECT_EQ(rooms[2]->summary().standing.tick, 3);
  EXPECT_EQ(ticks, 6);
  EXPECT_LT(worst_lateness, 1us);
  EXPECT_EQ(late_ticks, 0);
}

TEST_F(TickerTest, AStallIsCountedForEachMatchThatItHeldUp) {
  const std::vector rooms{open(defense::SteadyLoad{1}), open(defense::SteadyLoad{1}), open()};
  beat();
  now += 1010ms;  // off the beat, since a tick that ends just as the next is due is on time
  while (ticker.take_turn()) {
  }
  EXPECT_EQ(skipped, 2 * 25);
  EXPECT_EQ(late_ticks, 2 * 4);  // the fifth is on time again
  EXPECT_GT(worst_lateness, 4 * kTickPeriod);
  EXPECT_LT(worst_lateness, 5 * kTickPeriod);
}

TEST_F(TickerTest, AnAbandonedMatchPausesUntilSomeoneReturns) {
  const auto room = open();
  const match::TestVisitor ada(*room, "Ada");
  ASSERT_TRUE(room->post(ada.id, 1, defense::Start{}));
  room->leave(ada.id);
  beat(3);
  stall(match::kPauseAfter);
  beat(10);
  EXPECT_EQ(room->summary().standing.stage, match::Stage::paused);
  EXPECT_EQ(room->summary().standing.tick, 3);

  const match::TestVisitor again(*room, "Ada");
  beat();
  EXPECT_EQ(room->summary().standing.stage, match::Stage::running);
}

TEST_F(TickerTest, EmptyMatchesLastSomeMinutesAndThenTheTickerSleeps) {
  const std::vector rooms{open(), open(defense::SteadyLoad{1})};
  beat();
  stall(match::kEmptyLifetime - 1s);
  EXPECT_FALSE(rooms[0]->is_closed());
  EXPECT_EQ(rooms[1]->summary().standing.stage, match::Stage::running);
  stall(1s);
  EXPECT_TRUE(rooms[0]->is_closed() && rooms[1]->is_closed());
  EXPECT_EQ(ticker.next_due(), std::nullopt);

  skipped = 0;
  now += 1h;
  open(defense::SteadyLoad{1});
  beat();
  EXPECT_EQ(skipped, 0);
}

TEST_F(TickerTest, AnEndedMatchShowsItsResultForAWhileAndThenCloses) {
  rules.duration_s = 1;
  const auto room = open();
  const match::TestVisitor ada(*room, "Ada");
  ASSERT_TRUE(room->post(ada.id, 1, defense::Start{}));
  beat(40);
  EXPECT_EQ(room->summary().standing.stage, match::Stage::ended);
  EXPECT_EQ(ada.link->all<wire::Snapshot>().back()->phase(), wire::Phase::Won);
  EXPECT_EQ(ada.link->farewell, std::nullopt);
  stall(match::kEndedLifetime);
  EXPECT_EQ(ada.link->farewell, wire::Farewell::MatchClosed);
  ASSERT_EQ(outcomes.size(), 1);
  EXPECT_EQ(outcomes[0].ending, match::Outcome::Ending::won);
  EXPECT_EQ(outcomes[0].players.at(0).name, "Ada");
}

}  // namespace
}  // namespace redoubt::host
