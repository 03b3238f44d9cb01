// Leaving a seat and coming back to it, and what the host may do to one.
#include <gtest/gtest.h>

#include "tests/match/match_fixture.hpp"

namespace redoubt::match {
namespace {

using wire::Farewell;
using wire::Refusal;

struct ReconnectTest : MatchFixture {
  ReconnectTest() { update(); }

  void build(const JoinedClient& client, std::uint32_t sequence, Cell cell) {
    EXPECT_TRUE(room->post(client.id, sequence, build_at(cell)));
  }

  [[nodiscard]] const defense::Player& player(PlayerId seat) const {
    return games[0]->state().players.seats.at(seat);
  }

  std::shared_ptr<Room> room = open();
  JoinedClient ada{*room, "Ada"};
  JoinedClient bob{*room, "Bob"};
};

TEST_F(ReconnectTest, ATokenReturnsItsHolderToTheirSeatTowersAndCredits) {
  build(bob, 1, {16, 10});
  ASSERT_TRUE(room->post(bob.id, 2, game::Start{}));
  update();
  const EntityId tower = bob.link->all<wire::Answer>().at(0)->structure();
  room->leave(bob.id);
  stall(std::chrono::hours(1));

  const JoinedClient back(*room, Client{.name = "Someone else", .token = bob.token()});
  update(2);
  EXPECT_EQ(back.link->last<wire::Welcome>().player(), 1);
  EXPECT_EQ(back.link->last<wire::Welcome>().last_sequence(), 2);
  EXPECT_EQ(back.token(), bob.token());
  EXPECT_EQ(in_seat(*room, 1).name, "Bob");
  EXPECT_EQ(player(1).credits, rules.starting_credits - rules.structures[0].cost);
  ASSERT_TRUE(room->post(back.id, 3, defense::to_action(defense::Sell{tower})));
  update();
  EXPECT_EQ(back.link->last<wire::Answer>().refusal(), Refusal::Accepted);
}

TEST_F(ReconnectTest, ItDoesSoWhileTheOldSocketIsStillOpen) {
  build(ada, 1, {16, 10});
  const JoinedClient back(*room, Client{.token = ada.token()});
  EXPECT_EQ(ada.link->farewell, Farewell::Replaced);
  build(ada, 2, {16, 12});
  room->leave(ada.id);
  update();
  EXPECT_EQ(back.link->last<wire::Welcome>().last_sequence(), 1);
  EXPECT_TRUE(in_seat(*room, 0).connected);
  EXPECT_EQ(games[0]->entity_counts().structures, 1);
}

TEST_F(ReconnectTest, ASeatIsReturnedToOnlySoOften) {
  const Client again{.token = ada.token()};
  for (int i = 0; i < kReturnBurst; ++i) ASSERT_NE(JoinedClient(*room, again).id, 0);
  EXPECT_EQ(JoinedClient(*room, again).link->farewell, Farewell::TooMany);
  EXPECT_TRUE(in_seat(*room, 0).connected);
  stall(kReturnPeriod * 2);
  EXPECT_NE(JoinedClient(*room, again).id, 0);
}

TEST_F(ReconnectTest, AWrongTokenNeitherTakesNorLocksASeat) {
  room->leave(bob.id);
  std::string nearly = bob.token();
  nearly.back() ^= 1;
  for (int i = 0; i < 100; ++i) {
    ASSERT_EQ(JoinedClient(*room, Client{.name = "Bob", .token = nearly}).link->farewell,
              Farewell::BadToken);
  }
  EXPECT_EQ(room->roster().participants.size(), 2);
  EXPECT_EQ(ada.link->farewell, std::nullopt);
  EXPECT_NE(JoinedClient(*room, Client{.token = bob.token()}).id, 0);
}

TEST_F(ReconnectTest, ATokenIsLongAndNoOtherClientIsSentIt) {
  const JoinedClient watcher(*room, "", true);
  update(2);
  const std::string token = ada.token();
  EXPECT_GE(token.size(), 22);
  for (const auto& link : {bob.link, watcher.link}) {
    for (const stream::SharedMessage& message : link->messages) {
      EXPECT_FALSE(std::string(message->begin(), message->end()).find(token) != std::string::npos);
    }
  }
}

TEST_F(ReconnectTest, ACommandSentAgainIsAppliedOnceAndAnsweredAsBefore) {
  const std::int32_t credits = player(1).credits;
  ASSERT_TRUE(room->post(ada.id, 1, defense::to_action(defense::Give{1, 10})));
  build(ada, 2, {16, 10});
  build(ada, 2, {16, 10});
  update(5);
  const JoinedClient back(*room, Client{.token = ada.token()});
  ASSERT_TRUE(room->post(back.id, 1, defense::to_action(defense::Give{1, 10})));
  build(back, 2, {16, 10});
  update();

  EXPECT_EQ(player(1).credits, credits + 10);
  const wire::Answer& first = *ada.link->all<wire::Answer>().at(1);
  for (const JoinedClient* client : {&std::as_const(ada), &back}) {
    const wire::Answer& again = client->link->last<wire::Answer>();
    EXPECT_EQ(again.refusal(), Refusal::Accepted);
    EXPECT_EQ(again.structure(), first.structure());
    EXPECT_EQ(again.tick(), first.tick());
  }
}

TEST_F(ReconnectTest, ANumberThatWasPassedOverIsStale) {
  build(ada, 5, {16, 10});
  build(ada, 4, {16, 12});
  update();
  EXPECT_EQ(ada.link->last<wire::Answer>().refusal(), Refusal::Stale);
  EXPECT_EQ(games[0]->entity_counts().structures, 1);
}

TEST_F(ReconnectTest, AKickVoidsTheTokenAndTheNextInTheSeatCountsFromOne) {
  build(bob, 7, {16, 10});
  update();
  ASSERT_TRUE(room->kick_client(bob.id, {}));
  update();
  EXPECT_FALSE(player(1).seated);
  EXPECT_EQ(JoinedClient(*room, Client{.token = bob.token()}).link->farewell, Farewell::Kicked);

  const JoinedClient di(*room, "Di");
  build(di, 1, {16, 12});
  update();
  EXPECT_EQ(di.link->last<wire::Welcome>().player(), 1);
  EXPECT_EQ(di.link->last<wire::Answer>().refusal(), Refusal::Accepted);
}

TEST_F(ReconnectTest, OneWhoLeavesTheLobbyDoesNotCountButOneWhoDropsOutOfPlayDoes) {
  room->leave(bob.id);
  update();
  EXPECT_FALSE(player(1).seated);
  ASSERT_TRUE(room->post(ada.id, 1, game::Start{}));
  update();
  room->leave(ada.id);
  update(2);
  EXPECT_TRUE(player(0).seated);
}

TEST_F(ReconnectTest, TheHostTakesDownOnePlayersBuildsAndRefundsThem) {
  build(ada, 1, {16, 10});
  build(bob, 1, {16, 12});
  build(bob, 2, {16, 14});
  update();
  room->retract(3);
  room->retract(2);
  room->announce({"Play <b>nicely</b>"});
  update(2);
  ASSERT_EQ(games[0]->entity_counts().structures, 1);
  EXPECT_EQ(games[0]->state().structures.list[0].owner, 0);
  EXPECT_EQ(player(1).credits, rules.starting_credits);
  EXPECT_EQ(bob.link->last<wire::Notice>().text()->str(), "Play <b>nicely</b>");
}

}  // namespace
}  // namespace redoubt::match
