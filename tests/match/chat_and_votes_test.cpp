#include "server/match/chat_and_votes.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "client/cpp/world.hpp"
#include "tests/match/match_fixture.hpp"

namespace redoubt::match {
namespace {

using namespace std::chrono_literals;
using wire::Motion;
using wire::NoticeKind;
using wire::Refusal;

struct ChatAndVotesTest : MatchFixture {
  Refusal ask(const JoinedClient& client, const Action& action) {
    EXPECT_TRUE(room->post(client.id, ++sequence, action));
    update();
    EXPECT_EQ(client.link->last<wire::Answer>().sequence(), sequence);
    return client.link->last<wire::Answer>().refusal();
  }

  void grant(const JoinedClient& client, const Action& action) {
    EXPECT_EQ(ask(client, action), Refusal::Accepted) << "command " << sequence;
  }

  void start_and_pause() {
    grant(ada, game::Start{});
    grant(ada, Vote{Motion::Pause});
    grant(bob, Vote{Motion::Pause});
    update();
  }

  [[nodiscard]] const wire::Roster& roster() const { return watcher.link->last<wire::Roster>(); }
  [[nodiscard]] const wire::Notice& notice() const { return watcher.link->last<wire::Notice>(); }
  [[nodiscard]] MatchStatus status() const { return room->summary().status; }

  std::shared_ptr<Room> room = open();
  JoinedClient ada{*room, "Ada"};
  JoinedClient bob{*room, "Bob"};
  JoinedClient cy{*room, "Cy"};
  JoinedClient watcher{*room, "", true};
  std::uint32_t sequence = 0;
};

client::World world_of(const JoinedClient& client) {
  client::World world;
  for (const stream::SharedMessage& message : client.link->messages)
    EXPECT_TRUE(world.apply(*message));
  EXPECT_EQ(world.counts().desyncs, 0);
  return world;
}

TEST_F(ChatAndVotesTest, TheMatchStartsOnceEveryConnectedPlayerIsReady) {
  grant(ada, Ready{});
  grant(bob, Ready{});
  grant(ada, Ready{false});
  grant(cy, Ready{});
  update(2);
  EXPECT_FALSE(roster().seats()->Get(0)->ready());
  EXPECT_TRUE(roster().seats()->Get(1)->ready());
  EXPECT_EQ(status().state, MatchState::lobby);

  room->leave(ada.id);
  update();
  stall(kReturnGrace - 1s);
  EXPECT_EQ(status().state, MatchState::lobby) << "she may be reloading";
  stall(1s);
  EXPECT_EQ(status().state, MatchState::running);
  EXPECT_EQ(ask(bob, Ready{}), Refusal::AlreadyStarted);
}

TEST_F(ChatAndVotesTest, AProfileChangesNameAndColourButTakesNobodyElses) {
  grant(ada, Profile{"エイダ", 5});
  grant(bob, Profile{"", 5});
  EXPECT_EQ(ask(cy, Profile{"Bob", 6}), Refusal::BadText);
  const auto& seats = *roster().seats();
  EXPECT_EQ(seats[0]->name()->str(), "エイダ");
  EXPECT_EQ(seats[0]->colour(), 5);
  EXPECT_EQ(seats[1]->name()->str(), "Bob");
  EXPECT_EQ(seats[1]->colour(), 1);
  EXPECT_EQ(seats[2]->colour(), 2);
}

TEST_F(ChatAndVotesTest, ASpectatorMayChatAndNothingElse) {
  grant(watcher, Chat{"<img src=x onerror=alert(1)> مرحبا"});
  EXPECT_EQ(ada.link->last<wire::Notice>().text()->str(), "<img src=x onerror=alert(1)> مرحبا");
  EXPECT_EQ(notice().player(), kNoPlayer);
  EXPECT_EQ(notice().name()->str(), "Spectator");
  for (const Action& action :
       std::vector<Action>{Ready{}, Profile{}, Ping{}, Vote{}, Rematch{}, Lock{}}) {
    EXPECT_EQ(ask(watcher, action), Refusal::NotAPlayer) << action.index();
  }
}

TEST_F(ChatAndVotesTest, SpectatorsShareOneAllowanceOfChatAndPlayersDoNot) {
  for (std::size_t i = 0; i < kSpectatorLinesPerSecond; ++i) grant(watcher, Chat{"hi"});
  const JoinedClient other(*room, "Di", true);
  EXPECT_EQ(ask(other, Chat{"hi"}), Refusal::TooFast);
  grant(ada, Chat{"hi"});
  stall(1s);
  grant(other, Chat{"hi"});
}

TEST_F(ChatAndVotesTest, APingOnTheMapIsShownToEveryone) {
  grant(bob, Ping{{3, 0, 64}});
  EXPECT_EQ(notice().kind(), NoticeKind::Ping);
  EXPECT_EQ(notice().player(), 1);
  EXPECT_EQ(notice().at()->z(), 64);
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  for (const Vec3 at : {Vec3{-1, 0, 0}, Vec3{0, 0, 65}, Vec3{kNan, 0, 0}, Vec3{0, kNan, 0}}) {
    EXPECT_EQ(ask(bob, Ping{at}), Refusal::OffTheMap);
  }
}

TEST_F(ChatAndVotesTest, AGiftIsAnnouncedOnlyIfTheGameAcceptsIt) {
  EXPECT_EQ(ask(ada, defense::to_action(defense::Give{7, 10})), Refusal::NoSuchPlayer);
  EXPECT_TRUE(watcher.link->all<wire::Notice>().empty());
  grant(ada, defense::to_action(defense::Give{1, 10}));
  EXPECT_EQ(notice().kind(), NoticeKind::Gift);
  EXPECT_EQ(notice().text()->str(), "Ada gave Bob 10 credits.");
}

TEST_F(ChatAndVotesTest, AVoteNeedsAMajorityAndOnlyOneIsHeldAtATime) {
  EXPECT_EQ(ask(ada, Vote{Motion::Pause}), Refusal::NotNow);
  grant(ada, game::Start{});
  EXPECT_EQ(ask(ada, Vote{Motion::Resume}), Refusal::NotNow);
  EXPECT_EQ(ask(ada, Vote{Motion::Pause, 0, false}), Refusal::NotNow);
  grant(ada, Vote{Motion::Pause});
  grant(ada, Vote{Motion::Pause});
  grant(bob, Vote{Motion::Pause, 0, false});
  EXPECT_EQ(ask(cy, Vote{Motion::Kick, 0}), Refusal::VoteUnderWay);
  const wire::Ballot& ballot = *roster().ballot();
  EXPECT_EQ(ballot.needed(), 2);
  EXPECT_EQ(ballot.yes()->size(), 1);
  EXPECT_EQ(ballot.no()->Get(0), 1);
  EXPECT_NEAR(ballot.seconds_left(), 20, 0.1);

  grant(cy, Vote{Motion::Pause, 0, false});
  EXPECT_EQ(notice().kind(), NoticeKind::VoteFailed);
  EXPECT_EQ(roster().ballot(), nullptr);
  EXPECT_FALSE(roster().paused());
}

TEST_F(ChatAndVotesTest, AVoteThatNobodyAnswersRunsOut) {
  grant(bob, Vote{Motion::Kick, 2});
  stall(kVoteTime - 1s);
  EXPECT_NE(roster().ballot(), nullptr);
  stall(1s);
  EXPECT_EQ(notice().text()->str(), "The vote to kick Cy failed.");
  EXPECT_EQ(cy.link->farewell, std::nullopt);
}

TEST_F(ChatAndVotesTest, ALeaversVoteIsDropped) {
  const JoinedClient di(*room, "Di");
  const JoinedClient ed(*room, "Ed");
  grant(di, Vote{Motion::Kick, 2});
  grant(ed, Vote{Motion::Kick, 2});
  room->leave(di.id);
  grant(bob, Vote{Motion::Kick, 2});
  EXPECT_EQ(roster().ballot()->yes()->size(), 2);
  EXPECT_EQ(cy.link->farewell, std::nullopt);
}

TEST_F(ChatAndVotesTest, AKickedPlayerCannotReturnUnderEitherName) {
  const JoinedClient di(*room, "Di");
  const JoinedClient ed(*room, "Ed");
  grant(cy, Profile{"Zed"});
  EXPECT_EQ(ask(bob, Vote{Motion::Kick, 1}), Refusal::NoSuchPlayer);
  EXPECT_EQ(ask(bob, Vote{Motion::Kick, 200}), Refusal::NoSuchPlayer);
  grant(bob, Vote{Motion::Kick, 2});
  EXPECT_EQ(ask(cy, Profile{"Innocent"}), Refusal::VoteUnderWay);
  grant(di, Vote{Motion::Kick, 2});
  grant(ed, Vote{Motion::Kick, 2});
  EXPECT_EQ(cy.link->farewell, wire::Farewell::Kicked);
  EXPECT_EQ(notice().text()->str(), "The vote to kick Zed passed.");

  room->leave(cy.id);
  EXPECT_EQ(JoinedClient(*room, "ZED").link->farewell, wire::Farewell::Kicked);
  EXPECT_EQ(JoinedClient(*room, "Cy", true).link->farewell, wire::Farewell::Kicked);
  EXPECT_EQ(ask(di, Profile{"Zed"}), Refusal::BadText);
}

TEST_F(ChatAndVotesTest, LeavingDoesNotDodgeAKick) {
  const JoinedClient di(*room, "Di");
  grant(bob, Vote{Motion::Kick, 2});
  room->leave(cy.id);
  update();
  stall(kReturnGrace);
  grant(di, Vote{Motion::Kick, 2});
  const JoinedClient back(*room, Client{.token = cy.token()});
  EXPECT_EQ(back.link->goodbye, "The other players voted you out of the match.");
}

TEST_F(ChatAndVotesTest, AKickDoesNotFallOnTheNextInTheSeat) {
  grant(bob, Vote{Motion::Kick, 2});
  room->leave(cy.id);
  update();
  stall(kReturnGrace);
  const JoinedClient di(*room, "Di");
  update();
  ASSERT_EQ(in_seat(*room, 2).name, "Di");
  EXPECT_EQ(notice().text()->str(), "The vote to kick Cy failed.");
  EXPECT_EQ(ask(ada, Vote{Motion::Kick, 2, true, 3}), Refusal::NoSuchPlayer);
  EXPECT_EQ(ask(ada, defense::to_action(defense::Give{2, 10, 3})), Refusal::NoSuchPlayer);
  EXPECT_EQ(di.link->farewell, std::nullopt);
}

TEST_F(ChatAndVotesTest, APausedMatchStandsStillButAnswersAndChats) {
  start_and_pause();
  const std::uint64_t hash = games[0]->state_hash();
  const int ticks_before = ticks;
  EXPECT_TRUE(roster().paused());
  EXPECT_EQ(status().state, MatchState::paused);
  EXPECT_EQ(ask(ada, build_at({16, 10})), Refusal::NotNow);
  grant(cy, Chat{"back in a minute"});
  EXPECT_EQ(notice().name()->str(), "Cy");
  update(60);
  EXPECT_EQ(games[0]->state_hash(), hash);
  EXPECT_EQ(ticks, ticks_before);
  EXPECT_EQ(world_of(ada).status().tick, status().tick);

  grant(ada, Vote{Motion::Resume});
  grant(cy, Vote{Motion::Resume});
  EXPECT_FALSE(roster().paused());
  grant(ada, build_at({16, 10}));
}

TEST_F(ChatAndVotesTest, APauseEndsByItselfInTheEnd) {
  start_and_pause();
  stall(kMaxPauseTime - 1s);
  EXPECT_TRUE(roster().paused());
  stall(1s);
  EXPECT_FALSE(roster().paused());
  EXPECT_EQ(status().state, MatchState::running);
}

TEST_F(ChatAndVotesTest, AJoinerSeesAPausedBattleAndEveryoneStaysInStepAfterIt) {
  const auto battle = open(defense::SteadyLoad{300});
  const JoinedClient first(*battle, "Ada");
  update(20);
  ASSERT_TRUE(battle->post(first.id, 1, Vote{Motion::Pause}));
  update(3);
  const std::size_t snapshots = first.link->all<wire::Snapshot>().size();
  const JoinedClient late(*battle, "Bob");
  update(45);
  EXPECT_EQ(late.link->all<wire::Snapshot>().size(), 1);
  EXPECT_EQ(world_of(late).enemies().size(), games[1]->entity_counts().enemies);
  EXPECT_EQ(first.link->all<wire::Snapshot>().size(), snapshots);
  EXPECT_GT(world_of(late).status().scores.at(1).credits(), 0);

  battle->set_view(late.id, {{0, 0}, {10, 10}});
  update(15);
  EXPECT_EQ(world_of(late).enemies().size(), games[1]->state().horde.partitions[0].size());

  ASSERT_TRUE(battle->post(first.id, 2, Vote{Motion::Resume}));
  ASSERT_TRUE(battle->post(late.id, 1, Vote{Motion::Resume}));
  update(20);
  EXPECT_NEAR(world_of(first).enemies().size(), 300, 20);
  EXPECT_GT(world_of(late).status().scores.at(1).credits(), 0);
}

TEST(GameNotices, KeepBracesAsTextAndAreLimitedForEachSeat) {
  Room room({.id = "abc"});
  const JoinedClient ada(room, "{other}");
  ChatAndVotes chat(room, {64, 64});
  chat.begin_tick(room.roster(), {}, {});
  std::ignore = chat.take_messages(false);
  for (int i = 0; i < 100; ++i) chat.announce({ada.id, 0, 1}, {.text = "{ {player} {0} }"});
  ada.link->messages = chat.take_messages(false);
  EXPECT_EQ(ada.link->messages.size(), kGameNoticesPerSecond);
  EXPECT_EQ(ada.link->last<wire::Notice>().text()->str(), "{ {other} {0} }");
}

}  // namespace
}  // namespace redoubt::match
