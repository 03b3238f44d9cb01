#include "server/host/ticker.hpp"

#include <gtest/gtest.h>

#include "server/terrain/generate.hpp"
#include "tests/match/match_fixture.hpp"
#include "tests/support/captured_log.hpp"

namespace redoubt::host {
namespace {

using namespace std::chrono_literals;

using TickerTest = match::MatchFixture;

struct PairedTicks : match::MatchFixture {
  PairedTicks() : MatchFixture(Ticker::Pairing::on) {}

  // Runs all that falls due in that many periods.
  void pass(int periods) {
    const Clock::time_point end = now + (periods * (kTickPeriod + 1ns));
    for (auto due = ticker.next_due(); due && *due <= end; due = ticker.next_due()) {
      now = std::max(now, *due);
      EXPECT_TRUE(ticker.run_due_update());
    }
    now = end;
  }
};

TEST_F(PairedTicks, AnUnseenTickRunsWithTheNextAndNeitherIsLate) {
  const auto room = open(defense::SteadyLoad{50});
  const match::JoinedClient ada(*room, "Ada");
  pass(1);
  std::vector<Tick> seen;
  for (int period = 0; period < 6; ++period) {
    pass(1);
    seen.push_back(room->summary().status.tick);
  }
  EXPECT_EQ(seen, (std::vector<Tick>{2, 4, 4, 6, 6, 8}));
  EXPECT_EQ(ada.link->all<wire::Snapshot>().size(), 4);
  EXPECT_EQ(late_ticks, 0);
  EXPECT_LT(worst_lateness, 1us);
}

TEST_F(PairedTicks, ACommandIsAnsweredWithinAPeriodWheneverItComes) {
  const auto room = open(defense::SteadyLoad{50});
  const match::JoinedClient ada(*room, "Ada");
  for (std::uint32_t sequence = 1; sequence <= 8; ++sequence) {
    pass(static_cast<int>(sequence));
    ASSERT_TRUE(room->post(ada.id, sequence, match::Chat{"hello"}));
    pass(1);
    EXPECT_EQ(ada.link->all<wire::Answer>().size(), sequence);
  }
  EXPECT_EQ(skipped, 0);
}

TEST_F(PairedTicks, ALargeMatchTicksInEveryPeriod) {
  const auto room = open(defense::SteadyLoad{20'000});
  pass(3);
  const Tick before = room->summary().status.tick;
  for (Tick period = 1; period <= 4; ++period) {
    pass(1);
    EXPECT_EQ(room->summary().status.tick, before + period);
  }
}

TEST_F(TickerTest, AJoinerGetsWelcomeThenRosterThenSnapshots) {
  const auto room = open();
  const match::JoinedClient ada(*room, "Ada");
  update(4);
  std::vector<wire::ServerBody> types;
  for (const stream::SharedMessage& bytes : ada.link->messages) {
    types.push_back(flatbuffers::GetRoot<wire::ServerMessage>(bytes->data())->body_type());
  }
  using enum wire::ServerBody;
  ASSERT_EQ(types, (std::vector{Welcome, Roster, Snapshot, Snapshot}));
  EXPECT_EQ(ada.link->all<wire::Welcome>()[0]->invite_url()->str(), "http://site/?match=abc");
}

TEST_F(TickerTest, AMatchIsALobbyWherePlayersBuildUntilOneStartsIt) {
  const auto room = open();
  const match::JoinedClient ada(*room, "Ada");
  const match::JoinedClient watcher(*room, "", true);
  ASSERT_TRUE(room->post(ada.id, 41, match::build_at({16, 10})) &&
              room->post(watcher.id, 41, game::Start{}));
  update();
  EXPECT_EQ(ada.link->all<wire::Answer>().at(0)->refusal(), wire::Refusal::Accepted);
  EXPECT_EQ(ada.link->all<wire::Answer>().at(0)->sequence(), 41);
  EXPECT_EQ(watcher.link->all<wire::Answer>().at(0)->refusal(), wire::Refusal::NotAPlayer);
  EXPECT_EQ(room->summary().status.state, match::MatchState::lobby);

  ASSERT_TRUE(room->post(ada.id, 42, game::Start{}));
  update();
  EXPECT_EQ(room->summary().status.state, match::MatchState::running);
}

TEST_F(TickerTest, CommandsRunAsTheyCame) {
  const auto room = open();
  const match::JoinedClient ada(*room, "Ada");
  for (const std::uint32_t sequence : {9, 10, 90})
    ASSERT_TRUE(room->post(ada.id, sequence, match::build_at({16, 10})));
  update();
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
    ASSERT_TRUE(ticker.run_due_update());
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
    update(10);
  };
  ASSERT_TRUE(ticker.run_due_update());
  EXPECT_EQ(small->summary().status.tick, 10);
  update(6);
  EXPECT_EQ(small->summary().status.late_ticks, 0);
  EXPECT_GE(heavy->summary().status.late_ticks, 10 - kMaxCatchUpTicks);
}

// A large match counts as heavy until its first tick has been timed.
TEST_F(TickerTest, AsManyHeavyMatchesAsThePoolHasThreadsForkAtOnceAndTheNextWaits) {
  terrain::Map wide = match::small_field();
  wide.terrain =
      terrain::flat_ground({2048, 320});  // so many partitions make even an empty match large
  catalog.add_map("field", [&] { return wide; });
  for (int i = 0; i < 3; ++i) open(defense::SteadyLoad{1});
  // Each update begins while those before it are still under way.
  now += kTickPeriod;
  on_tick = [this] { std::ignore = ticker.run_due_update(); };
  ASSERT_TRUE(ticker.run_due_update());
  EXPECT_EQ(ticks, 2);
  EXPECT_EQ(pooled_ticks, 2);
}

TEST_F(TickerTest, MatchesShareOneBakeAndOnlyThoseUnderWayTick) {
  const std::vector rooms{open(defense::SteadyLoad{50}), open(), open(defense::SteadyLoad{20'000})};
  update(3);
  EXPECT_EQ(loads, 1);
  EXPECT_EQ(rooms[0]->summary().status.tick, 3);
  EXPECT_EQ(rooms[0]->summary().status.state, match::MatchState::running);
  EXPECT_EQ(rooms[1]->summary().status.tick, 0);
  EXPECT_EQ(rooms[2]->summary().status.tick, 3);
  EXPECT_EQ(ticks, 6);
  EXPECT_LT(worst_lateness, 1us);
  EXPECT_EQ(late_ticks, 0);
}

TEST_F(TickerTest, AStallIsCountedForEachMatchThatItHeldUp) {
  const std::vector rooms{open(defense::SteadyLoad{1}), open(defense::SteadyLoad{1}), open()};
  update();
  now += 1010ms;  // mid-period, since a tick that ends just as the next is due is on time
  while (ticker.run_due_update()) {
  }
  EXPECT_EQ(skipped, 2 * 25);
  EXPECT_EQ(late_ticks, 2 * 4);  // the fifth is on time again
  EXPECT_GT(worst_lateness, 4 * kTickPeriod);
  EXPECT_LT(worst_lateness, 5 * kTickPeriod);
}

TEST_F(TickerTest, AnAbandonedMatchPausesUntilSomeoneReturns) {
  const auto room = open();
  const match::JoinedClient ada(*room, "Ada");
  ASSERT_TRUE(room->post(ada.id, 1, game::Start{}));
  room->leave(ada.id);
  update(3);
  stall(match::kPauseAfter);
  update(10);
  EXPECT_EQ(room->summary().status.state, match::MatchState::paused);
  EXPECT_EQ(room->summary().status.tick, 3);

  const match::JoinedClient again(*room, "Ada");
  update();
  EXPECT_EQ(room->summary().status.state, match::MatchState::running);
}

TEST_F(TickerTest, EmptyMatchesLastSomeMinutesAndThenTheTickerSleeps) {
  const std::vector rooms{open(), open(defense::SteadyLoad{1})};
  update();
  stall(match::kEmptyLifetime - 1s);
  EXPECT_FALSE(rooms[0]->is_closed());
  EXPECT_EQ(rooms[1]->summary().status.state, match::MatchState::running);
  stall(1s);
  EXPECT_TRUE(rooms[0]->is_closed() && rooms[1]->is_closed());
  EXPECT_EQ(ticker.next_due(), std::nullopt);

  skipped = 0;
  now += 1h;
  open(defense::SteadyLoad{1});
  update();
  EXPECT_EQ(skipped, 0);
}

TEST_F(TickerTest, AnEndedMatchShowsItsResultForAWhileAndThenCloses) {
  const CapturedLog log;
  rules.duration_s = 1;
  const auto room = open();
  const match::JoinedClient ada(*room, "Ada");
  ASSERT_TRUE(room->post(ada.id, 1, game::Start{}));
  update(40);
  const Tick last_tick = kTicksPerSecond;
  EXPECT_EQ(room->summary().status.state, match::MatchState::ended);
  EXPECT_EQ(ada.link->all<wire::Snapshot>().back()->phase(), wire::Phase::Won);
  EXPECT_EQ(ada.link->farewell, std::nullopt);
  stall(match::kEndedLifetime);
  EXPECT_EQ(ada.link->farewell, wire::Farewell::MatchClosed);
  ASSERT_EQ(outcomes.size(), 1);
  EXPECT_EQ(outcomes[0].ending, match::Outcome::Ending::won);
  EXPECT_EQ(outcomes[0].players.at(0).name, "Ada");
  EXPECT_EQ(log.lines(), std::vector{"match " + room->config().id + ": ended: won at tick " +
                                     std::to_string(last_tick)});
}

TEST_F(TickerTest, AMatchThatNobodyFinishesLogsWhyItEnded) {
  const CapturedLog log;
  const auto stopped = open();
  const auto abandoned = open();
  update(2);
  stopped->close("");
  update();
  stall(match::kEmptyLifetime);
  EXPECT_EQ(log.lines(),
            (std::vector{"match " + stopped->config().id + ": ended: stopped at tick 0",
                         "match " + abandoned->config().id + ": ended: abandoned at tick 0"}));
}

}  // namespace
}  // namespace redoubt::host
