#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/fleet/pod.hpp"
#include "tests/match/recording_link.hpp"

namespace redoubt::fleet {
namespace {

using namespace std::chrono_literals;
using match::JoinedClient;
using match::MatchState;
using testing::StartsWith;

struct Starting : testing::Test, Pod {};

struct Serving : testing::Test, Pod {
  Serving() { run(); }

  // A running match that Ada, client 1, plays.
  std::shared_ptr<match::Room> play(int number) {
    EXPECT_TRUE(agones.order(number, order_for(number)));
    run();
    auto room = lobby.find(id_of(number));
    const JoinedClient ada(*room, "Ada");
    room->report({MatchState::running, 1});
    return room;
  }
};

TEST_F(Starting, WaitsForASidecarThatIsLateAndThenFails) {
  for (const Fault what : {Fault::down, Fault::error_500, Fault::gibberish}) {
    fail_with(what);
    run(1min);
    EXPECT_EQ(agones.state, "Scheduled");
  }
  fail_with(Fault::none);
  run();
  EXPECT_EQ(agones.state, "Ready");
  run(5min);
  EXPECT_EQ(agones.calls["POST /ready"], 1);
}

TEST_F(Starting, AsksAgainIfTheSidecarIsRestartedBeforeItHasToldKubernetes) {
  step();
  agones.restart();
  run(5s);
  EXPECT_EQ(agones.state, "Ready");
}

TEST_F(Starting, LowersACapacityThatItCouldNotServeButNeverRaisesOne) {
  run();
  EXPECT_EQ(agones.capacity, 10);
  agones.capacity = INT64_MAX;
  run();
  EXPECT_EQ(agones.capacity, kMaxMatches);
}

TEST_F(Starting, CountsMatchesThatAreStillBeingRecovered) {
  lobby.expect("a");
  lobby.expect("b");
  run(2s);
  EXPECT_EQ(agones.state, "Allocated");
  EXPECT_EQ(agones.count, 2);
  lobby.adopt("a", std::make_shared<match::Room>(match::MatchConfig{"a"}));
  lobby.adopt("b", nullptr);
  run();
  EXPECT_EQ(agones.count, 1);
}

TEST_F(Starting, ServesOrdersWithoutACounter) {
  agones.has_counter = false;
  run();
  ASSERT_TRUE(agones.order(0, order_for(0)));
  run();
  EXPECT_EQ(agones.answer(0), id_of(0) + " open");
  run(kPatience + 1s);
  EXPECT_EQ(agones.state, "Ready");
  EXPECT_EQ(agones.calls["GET /v1beta1/counters/rooms"], 0);
}

TEST_F(Serving, HealthGoesOnWithNoMatchAndWithAPausedOne) {
  EXPECT_EQ(health_calls_in(10s), 10);
  stuck = id_of(1);
  play(1)->report({MatchState::paused, 9});
  EXPECT_EQ(health_calls_in(10min), 600);
  fail_with(Fault::error_500, "GET");
  EXPECT_EQ(health_calls_in(10s), 10);
}

TEST_F(Serving, HealthStopsWhileOneMatchAmongOthersIsStuck) {
  play(1);
  for (const MatchState state : {MatchState::running, MatchState::lobby}) {
    (state == MatchState::running ? play(2) : lobby.find(id_of(2)))->report({state, 9});
    stuck = id_of(2);
    EXPECT_EQ(health_calls_in(4s), 4);
    run(2s);
    EXPECT_EQ(health_calls_in(20s), 0);
    stuck.clear();
    EXPECT_EQ(health_calls_in(10s), 10);
  }
}

TEST_F(Serving, AMatchHasLongerForItsFirstTick) {
  stuck = id_of(1);
  play(1)->report({});
  EXPECT_EQ(health_calls_in(100s), 100);
  run(kLongestSetUp);
  EXPECT_EQ(health_calls_in(10s), 0);
}

TEST_F(Serving, OrdersThatComeBetweenTwoReadingsAreEachOpenedOnce) {
  ASSERT_TRUE(agones.order(0, order_for(0, R"(,"difficulty":"hard")")));
  ASSERT_TRUE(agones.order(1, order_for(1)));
  run(10s);
  EXPECT_EQ(openings, (std::map<std::string, int>{{id_of(0), 1}, {id_of(1), 1}}));
  EXPECT_EQ(lobby.find(id_of(0))->config().difficulty, game::Difficulty::hard);
  EXPECT_EQ(agones.answer(1), id_of(1) + " open");
  EXPECT_EQ(agones.count, 2);
  EXPECT_EQ(agones.calls["PATCH /v1beta1/counters/rooms"], 0);
  EXPECT_EQ(agones.calls["PUT /metadata/annotation"], 2);
}

TEST_F(Serving, AnOrderThatIsOverwrittenUnreadCostsItsRoomOnlyForAWhile) {
  ASSERT_TRUE(agones.order(1, order_for(0)));
  play(1);
  EXPECT_EQ(agones.count, 2);
  // New allocations must not keep the stray room alive.
  run(kPatience / 2);
  play(2);
  run(kPatience / 2);
  EXPECT_EQ(agones.count, 2);
}

TEST_F(Serving, ARefusedOrderIsToldWhyAndItsRoomIsGivenBackAtOnce) {
  play(0);
  agones.order(1, order_for(1, R"(,"map":"atlantis")"));
  agones.order(2, order_for(2, R"(,"enemies":9)"));
  agones.order(3, "{");
  agones.order(4, order_for(0));
  agones.order(5, order_for(5, R"(,"map":"x)" + std::string(900, 'x') + "\""));
  run();
  EXPECT_THAT(agones.answer(1), StartsWith(id_of(1) + " refused: no map is named \"atlantis\""));
  EXPECT_THAT(agones.answer(2), StartsWith(id_of(2) + " refused: unknown field"));
  EXPECT_EQ(agones.answer(3), "refused: it is not a JSON object");
  EXPECT_EQ(agones.answer(4), id_of(0) + " refused: a match has this id already");
  EXPECT_LT(agones.answer(5).size(), 250);
  EXPECT_EQ(agones.count, 1);
}

TEST_F(Serving, AnOrderOutsideTheSlotsOpensNothing) {
  agones.order(256, order_for(1));
  run();
  EXPECT_TRUE(openings.empty());
}

TEST_F(Serving, ASecondRunInThePodLeavesAnsweredOrdersAlone) {
  play(1)->close("");
  agones.order(2, order_for(2));
  start_agent();
  run();
  EXPECT_EQ(openings, (std::map<std::string, int>{{id_of(1), 1}, {id_of(2), 1}}));
}

TEST_F(Serving, AMatchThatNobodyJoinsIsGivenBackAndThePodIsReadyAgain) {
  agones.order(1, order_for(1));
  run(kPatience - 1s);
  EXPECT_EQ(agones.count, 1);
  EXPECT_EQ(agones.state, "Allocated");
  run(3s);
  EXPECT_EQ(lobby.find(id_of(1)), nullptr);
  EXPECT_EQ(agones.count, 0);
  EXPECT_EQ(agones.state, "Ready");
}

TEST_F(Serving, AMatchKeepsItsRoomUntilItHasEndedAndBeenLeft) {
  const auto room = play(1);
  room->leave(1);
  run(2 * kPatience);
  EXPECT_EQ(agones.count, 1);
  const JoinedClient bob(*room, "Bob");
  room->report({MatchState::ended});
  run();
  EXPECT_EQ(agones.count, 1);
  room->leave(bob.id);
  run();
  EXPECT_EQ(agones.count, 0);
}

TEST_F(Serving, AnAllocationWithNoOrderHoldsARoomForAMatchThatPlayersOpen) {
  agones.allocate();
  agones.allocate();
  run(10s);
  const JoinedClient ada(*lobby.quick_play({}, "", "defense").value(), "Ada");
  run();
  EXPECT_EQ(agones.count, 2);
  run(kPatience);
  EXPECT_EQ(agones.count, 1);
}

TEST_F(Serving, AMatchThatNoAllocatorCountedIsCountedAndProtectsThePod) {
  const auto room = lobby.quick_play({}, "", "defense").value();
  const JoinedClient ada(*room, "Ada");
  run();
  EXPECT_EQ(agones.state, "Allocated");
  room->report({MatchState::ended});
  ASSERT_FALSE(lobby.rematch(*room, ""));
  run();
  EXPECT_EQ(agones.count, 2);
  while (lobby.open({}, [](const auto&) {})) run();
  EXPECT_EQ(agones.count, agones.capacity);
}

TEST_F(Serving, ADecrementWhoseAnswerIsLostIsNotRepeatedEvenIfAnAllocationHidesIt) {
  play(1);
  play(2)->close("");
  fail_with(Fault::answer_lost, "PATCH");
  run(kStepPeriod);
  agones.allocate();
  fail_with(Fault::none);
  run(10s);
  EXPECT_EQ(agones.count, 2);
}

TEST_F(Serving, ADecrementThatWasRefusedOrNeverArrivedIsMadeGood) {
  play(1)->close("");
  fail_with(Fault::error_500, "PATCH");
  run();
  fail_with(Fault::none);
  run();
  EXPECT_EQ(agones.count, 0);

  play(2)->close("");
  fail_with(Fault::down, "PATCH");
  run();
  fail_with(Fault::none);
  run(kPatience + 1s);
  EXPECT_EQ(agones.count, 0);
}

TEST_F(Serving, ADrainEndsAllocationsWaitsForItsMatchesAndThenForSigterm) {
  const auto room = play(1);
  room->report({MatchState::lobby});
  agones.order(2, order_for(2));
  lobby.drain();
  run(10min);
  EXPECT_FALSE(agones.allocate());
  EXPECT_THAT(agones.answer(2), StartsWith(id_of(2) + " refused"));
  EXPECT_EQ(agones.state, "Allocated");
  room->close("");
  run();
  EXPECT_EQ(agones.state, "Shutdown");
  EXPECT_FALSE(agent->may_exit());
  is_terminated = true;
  step();
  EXPECT_TRUE(agent->may_exit());
}

TEST_F(Serving, ARetiredPodPlaysItsMatchesOutAndExitsEvenWithoutSigterm) {
  const auto room = play(1);
  agones.labels["redoubt/retired"] = "true";
  run();
  EXPECT_EQ(agones.capacity, 0);
  EXPECT_EQ(agones.state, "Allocated");
  room->close("");
  run(kLongestWaitForSigterm + 1s);
  EXPECT_EQ(agones.state, "Shutdown");
  EXPECT_TRUE(agent->may_exit());
}

TEST_F(Serving, AServerWithNoLeaseStaysHealthyAndKeepsItsMatchesButTakesNoOrder) {
  stuck = id_of(1);
  play(1);
  ASSERT_TRUE(agones.order(2, order_for(2)));
  run();
  lobby.set_held(true);
  ASSERT_TRUE(agones.order(3, order_for(3)));
  EXPECT_EQ(health_calls_in(10min), 600);
  EXPECT_EQ(agones.answer(3), id_of(3) + " refused: the server cannot reach the database");
  EXPECT_FALSE(agones.allocate());

  lobby.set_held(false);
  EXPECT_EQ(health_calls_in(4s), 4);
  EXPECT_NE(lobby.find(id_of(2)), nullptr);
  EXPECT_EQ(agones.count, 2);
  EXPECT_TRUE(agones.allocate());
}

TEST_F(Serving, AnEmptyServerWithNoLeaseIsNotProtectedFromScaleDown) {
  lobby.set_held(true);
  run(10min);
  EXPECT_EQ(agones.count, agones.capacity);
  EXPECT_EQ(agones.state, "Ready");
  lobby.set_held(false);
  run();
  EXPECT_EQ(agones.count, 0);
}

TEST_F(Serving, ADrainThatRunsOutOfTimeEndsEvenWithADeadSidecar) {
  play(1);
  fail_with(Fault::down);
  lobby.drain();
  is_overdue = is_terminated = true;
  run();
  EXPECT_FALSE(agent->may_exit());
  run(3s);
  EXPECT_TRUE(agent->may_exit());
}

}  // namespace
}  // namespace redoubt::fleet
