// Leases, epochs and hand-overs between servers that share a real database.
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "server/host/crash_marks.hpp"
#include "tests/cluster/test_member.hpp"

namespace redoubt::cluster {
namespace {

using How = host::Recovered::How;
using match::NextAction;

struct TwoServers : testing::Test {
  TwoServers() {
    std::vector<game::RulesText> rules = host::tank_rules();
    boost::replace_first(rules[0].text, "duration_s = 7200", "duration_s = 20");
    a.run.open(host::small_ground(), rules);
    ada.emplace(*a.run.room, "Ada");
    a.run.update();
    b.stay_in_touch_for(kRenewalGrace);
  }

  bool builds_durably(TestMember& member) {
    ++sequence;
    const match::Action build = match::build_at({2 + static_cast<int>(sequence), 2});
    return member.run.ask(*ada, sequence, build).durable();
  }

  How take_over(TestMember& member) {
    member.beat();
    const How how = member.run.recover(std::exchange(member.claimed, {}).at(0));
    member.run.workers.run_all();
    return how;
  }

  host::Catalog catalog{defense::only_defense()};
  TestPostgres postgres;
  TestMember a{postgres, "a", catalog};
  TestMember b{postgres, "b", catalog};
  std::optional<match::JoinedClient> ada;
  std::uint32_t sequence = 0;
};

TEST_F(TwoServers, AnOwnerThatDoesNotKnowThatItWasReplacedCanStoreNothing) {
  EXPECT_TRUE(builds_durably(a));
  b.beat();
  EXPECT_TRUE(b.claimed.empty());
  a.lapse();
  ASSERT_EQ(take_over(b), How::exactly);

  const std::int64_t bytes = b.count("SELECT sum(length(bytes)) FROM journals");
  EXPECT_FALSE(builds_durably(a));
  EXPECT_EQ(b.count("SELECT sum(length(bytes)) FROM journals"), bytes);
  EXPECT_EQ(a.run.update_alone(), NextAction::remove);
  a.run.workers.run_all();
  EXPECT_EQ(ada->link->farewell, wire::Farewell::Recovering);
  EXPECT_EQ(a.storage.handovers().lost, 1);
  EXPECT_EQ(b.count("SELECT count(*) FROM matches WHERE owner = 'b' AND epoch = 2"), 1);
  EXPECT_EQ(b.run.state().structures.list.size(), 1);
}

TEST_F(TwoServers, AFormerOwnerCanNeitherCheckpointNorRemoveNorSetAside) {
  using Write = std::function<bool(const store::MatchStore&)>;
  a.lapse();
  for (const Write& write : std::initializer_list<Write>{
           [](const auto& match) { return match.write_checkpoint(5, {1}, 5).has_value(); },
           [](const auto& match) { return match.remove().has_value(); },
           [](const auto& match) { return match.set_aside().has_value(); }}) {
    b.beat();
    ASSERT_TRUE(b.database->run({"UPDATE matches SET epoch = epoch + 1"}));
    EXPECT_FALSE(write(*std::exchange(b.claimed, {}).at(0)));
    EXPECT_EQ(
        b.count("SELECT count(DISTINCT start) FROM journals JOIN matches ON set_aside IS NULL"), 1);
    ASSERT_TRUE(b.storage.release_unheld());
  }
}

TEST_F(TwoServers, WithNoLeaseAMatchStandsStillAndThenGoesOnInPlace) {
  const Tick tick = a.run.tick();
  a.run.now += kLease;
  a.lapse();
  EXPECT_EQ(a.run.update_alone(), NextAction::idle);
  EXPECT_EQ(a.run.tick(), tick);
  EXPECT_EQ(ada->link->farewell, wire::Farewell::Recovering);
  EXPECT_FALSE(a.membership.is_in_touch());

  // The database was away for both, and the other is back first.
  b.run.now += kLease;
  b.stay_in_touch_for(kRenewalGrace - kHeartbeatPeriod);
  EXPECT_TRUE(b.claimed.empty());
  a.beat();
  EXPECT_EQ(a.run.update_alone(), NextAction::tick);
  EXPECT_EQ(a.storage.handovers().lost, 0);
}

TEST_F(TwoServers, AnOutageDoesNotCountTowardsAbandonment) {
  a.run.room->leave(ada->id);
  a.run.update(2);
  a.run.now += 2 * match::kEmptyLifetime;
  EXPECT_EQ(a.run.update_alone(), NextAction::idle);
  a.beat();
  EXPECT_NE(a.run.update_alone(), NextAction::remove);
}

TEST_F(TwoServers, AMatchOfALaterReleaseOrAnUnknownGameIsLeftForAServerThatCanRunIt) {
  a.lapse();
  for (const char* change : {"UPDATE matches SET migrations = migrations + 1",
                             "UPDATE matches SET migrations = migrations - 1, game = 'chess'"}) {
    ASSERT_TRUE(a.database->run_script(change, sql::kStatementTimeout));
    b.beat();
    EXPECT_TRUE(b.claimed.empty());
  }
  ASSERT_TRUE(a.database->run({"UPDATE matches SET game = 'defense'"}));
  EXPECT_EQ(take_over(b), How::exactly);
}

TEST_F(TwoServers, AnOwnerThatFrozeInATransactionDoesNotKeepItsMatch) {
  a.lapse();
  ASSERT_TRUE(
      a.database->run_script("BEGIN; SELECT FROM matches FOR SHARE", sql::kStatementTimeout));
  ASSERT_TRUE(b.database->run({"SELECT pg_sleep(1.1)"}));
  b.beat();
  EXPECT_TRUE(b.claimed.empty());
  for (int beats = 0; beats < 1000 && b.claimed.empty(); ++beats)
    b.stay_in_touch_for(kHeartbeatPeriod);
  EXPECT_EQ(b.claimed.size(), 1);
}

TEST_F(TwoServers, AServerThatReturnsNeverTicksWhatWasTakenMeanwhile) {
  a.run.now += kLease;
  a.lapse();
  ASSERT_EQ(take_over(b), How::exactly);
  a.beat();
  const Tick tick = a.run.tick();
  EXPECT_EQ(a.run.update_alone(), NextAction::remove);
  EXPECT_EQ(a.run.tick(), tick);
  EXPECT_EQ(a.run.outcome, std::nullopt);
}

TEST_F(TwoServers, AHandOverNeedsNoLapseAndLosesNoTick) {
  EXPECT_TRUE(builds_durably(a));
  a.run.update(11);
  const std::pair before(a.run.tick(), a.run.hash());
  a.storage.hand_over();
  EXPECT_EQ(a.run.update_alone(), NextAction::remove);
  a.run.match.reset();
  ASSERT_TRUE(a.storage.release_unheld());
  EXPECT_EQ(a.storage.handovers().released, 0) << "its checkpoint is not written yet";

  a.run.workers.run_all();
  ASSERT_TRUE(a.storage.release_unheld());
  ASSERT_EQ(take_over(b), How::exactly);
  EXPECT_EQ(std::pair(b.run.tick(), b.run.hash()), before);
}

TEST_F(TwoServers, AWriteThatFailedIsRetriedAndLeavesNoGap) {
  ASSERT_TRUE(a.database->run({"ALTER TABLE journals RENAME TO away"}));
  EXPECT_FALSE(builds_durably(a));
  EXPECT_FALSE(builds_durably(a));
  ASSERT_TRUE(a.database->run({"ALTER TABLE away RENAME TO journals"}));
  a.run.update(kTicksPerSecond + 1);
  EXPECT_TRUE(builds_durably(a));
  a.lapse();
  ASSERT_EQ(take_over(b), How::exactly);
  EXPECT_EQ(b.run.state().structures.list.size(), 3);
}

TEST_F(TwoServers, AReadThatFailsIsNotTakenForDamage) {
  EXPECT_TRUE(builds_durably(a));
  a.lapse();
  ASSERT_TRUE(b.database->run({"ALTER TABLE matches RENAME origin TO away"}));
  EXPECT_EQ(take_over(b), How::interrupted);
  ASSERT_TRUE(b.database->run({"ALTER TABLE matches RENAME away TO origin"}));
  ASSERT_TRUE(b.storage.release_unheld());
  ASSERT_EQ(take_over(b), How::exactly);
  EXPECT_EQ(b.run.state().structures.list.size(), 1);
}

TEST_F(TwoServers, ANewMatchCannotTakeAnotherServersId) {
  b.run.open(host::small_ground(), host::tank_rules());
  b.run.update();
  EXPECT_EQ(b.run.update_alone(), NextAction::remove);
  EXPECT_TRUE(builds_durably(a));
}

TEST_F(TwoServers, AMatchStaysUntilItsResultIsSaved) {
  a.is_flushed = false;
  a.run.room->close("ended");
  a.run.update();
  EXPECT_EQ(a.count("SELECT count(*) FROM matches"), 1);
}

TEST_F(TwoServers, AnEndedMatchThatNobodyFollowsIsRemovedAfterReportingItsResultAgain) {
  a.storage.set_lease(Clock::time_point::max());
  a.run.ask(*ada, 1, match::Move(game::Start{}));
  a.run.update(21 * kTicksPerSecond);
  a.lapse();
  ASSERT_EQ(take_over(b), How::exactly);
  b.storage.set_lease(Clock::time_point::max());
  EXPECT_NE(b.run.update_alone(), NextAction::remove);
  EXPECT_EQ(b.run.outcome.value().ticks, a.run.outcome.value().ticks);
  EXPECT_EQ(b.run.outcome->epoch, 2);
  b.run.now += match::kReturnGrace;
  EXPECT_EQ(b.run.update_alone(), NextAction::remove);
}

TEST_F(TwoServers, AMatchThatTwoOwnersDiedInIsSetAside) {
  const std::string mark = a.run.match->crash_mark();
  const auto die_in_its_tick = [&](TestMember& member) {
    const host::CrashScope scope(mark, member.run.now - host::kSuspiciousTick);
    member.beat();
    member.lapse();
  };
  TestMember c(postgres, "c", catalog);
  c.stay_in_touch_for(kRenewalGrace);
  die_in_its_tick(a);
  ASSERT_EQ(take_over(b), How::exactly);
  die_in_its_tick(b);
  c.stay_in_touch_for(kHeartbeatPeriod);
  EXPECT_EQ(take_over(c), How::set_aside);
  c.beat();
  EXPECT_TRUE(c.claimed.empty());
  EXPECT_EQ(c.membership.list()->unowned_matches, 0);
}

TEST_F(TwoServers, ASweepRemovesOnlyWhatHasOutlastedItsRetention) {
  ASSERT_TRUE(a.database->run_script(R"(
    UPDATE maps SET last_used = now() - interval '2 days';
    UPDATE servers SET lease_until = now() - interval '2 minutes';
    INSERT INTO maps VALUES (1, '', now() - interval '2 days'), (2, '', now());
    INSERT INTO matches VALUES ('old', NULL, 1, '', 1, '', 0, now() - interval '31 days'),
                               ('new', NULL, 1, '', 2, '', 0, now());
    INSERT INTO damaged_parts VALUES ('old', '', '', now() - interval '31 days'), ('new', '', '', now());
    INSERT INTO imported_matches VALUES ('old', now() - interval '2 years'), ('new', now()))",
                                     sql::kStatementTimeout));
  ASSERT_TRUE(a.storage.sweep());
  EXPECT_EQ(a.count("SELECT count(*) FROM matches"), 2);
  EXPECT_EQ(a.count("SELECT count(*) FROM maps"), 2);
  EXPECT_EQ(a.count("SELECT count(*) FROM damaged_parts"), 1);
  EXPECT_EQ(a.count("SELECT count(*) FROM imported_matches"), 1);
  EXPECT_EQ(a.count("SELECT count(*) FROM servers"), 1) << "one still owns a match";
}

}  // namespace
}  // namespace redoubt::cluster
