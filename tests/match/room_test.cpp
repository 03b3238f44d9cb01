#include "server/match/room.hpp"

#include <gtest/gtest.h>

#include "tests/match/recording_link.hpp"

namespace redoubt::match {
namespace {

using namespace std::chrono_literals;

void pass_time(Room& room, Clock::duration since_the_start) {
  std::list<Tracer> tracers;
  std::ignore = room.look_in(Clock::time_point(1h) + since_the_start, tracers);
}

TEST(Room, KeepsAVacantSeatFromSomeoneOfTheSameName) {
  Room room({});
  const TestVisitor ada(room, "Ada");
  room.leave(ada.id);
  pass_time(room, 0s);
  pass_time(room, 1h);
  for (const char* name : {"Ada", ""}) TestVisitor(room, name);

  const std::vector<Seat> seats = room.collect().roster.value().seats;
  ASSERT_EQ(seats.size(), 3);
  EXPECT_FALSE(seats[0].connected);
  EXPECT_EQ(seats[2].name, "Player 3");
  EXPECT_FALSE(room.collect().roster);
}

TEST(Room, ThatIsFullGivesAwayTheLongestVacantSeatOnceItsReserveRunsOut) {
  Room room({});
  room.report({Stage::running});
  const std::vector<TestVisitor> players = fill_seats(room);
  const std::string token = room.collect().arrivals.at(5).visitor.token;
  room.leave(players[5].id);
  pass_time(room, 0s);
  room.leave(players[2].id);
  pass_time(room, kSeatReserve - 1s);
  EXPECT_EQ(TestVisitor(room, "early").link->farewell, wire::Farewell::MatchFull);

  pass_time(room, kSeatReserve);
  EXPECT_NE(TestVisitor(room, "Di").id, 0);
  EXPECT_EQ(room.seats()[5].name, "Di");
  EXPECT_EQ(TestVisitor(room, Visitor{.token = token}).link->farewell, wire::Farewell::BadToken);
}

TEST(Room, BarsAKickedPlayersAddressUnlessAnotherPlayerSharesIt) {
  Room room({});
  const TestVisitor ada(room, Visitor{.name = "Ada", .network = "192.0.2.1"});
  const TestVisitor flatmate(room, Visitor{.name = "Bob", .network = "192.0.2.1"});
  const TestVisitor stranger(room, Visitor{.name = "Cy", .network = "192.0.2.2", .account = "41"});
  EXPECT_TRUE(room.kick(flatmate.id, wire::Farewell::Kicked, ""));
  EXPECT_TRUE(room.kick(stranger.id, wire::Farewell::Kicked, ""));
  EXPECT_FALSE(room.kick(stranger.id, wire::Farewell::Kicked, ""));

  EXPECT_FALSE(room.bars({.name = "Di", .network = "192.0.2.1"}));
  EXPECT_TRUE(room.bars({.name = "Di", .network = "192.0.2.2"}));
  EXPECT_TRUE(room.bars({.name = "Di", .network = "192.0.2.3", .account = "41"}));
}

TEST(Room, ThatIsFullTurnsAwayPlayersButNotSpectators) {
  Room room({});
  fill_seats(room);
  EXPECT_EQ(TestVisitor(room, "late").link->farewell, wire::Farewell::MatchFull);
  for (std::size_t i = 0; i < kMaxSpectators; ++i) ASSERT_NE(TestVisitor(room, "", true).id, 0);
  EXPECT_EQ(TestVisitor(room, "", true).link->farewell, wire::Farewell::MatchFull);
  EXPECT_EQ(room.summary().players, game::kMaxPlayers);
}

TEST(Room, GivesEachSeatItsWishedColourIfNoOtherHasIt) {
  Room room({});
  const TestVisitor ada(room, "Ada", false, 1);
  for (const std::uint8_t wish : {1, 8, 255, 7}) TestVisitor(room, "", false, wish);
  room.leave(ada.id);

  const Mail mail = room.collect();
  std::vector<int> colours;
  for (const Seat& seat : mail.roster.value().seats) colours.push_back(seat.colour);
  EXPECT_EQ(colours, (std::vector{1, 0, 2, 3, 7}));
}

TEST(Room, KeepsOnlyTheLatestView) {
  Room room({});
  const TestVisitor ada(room, "Ada");
  room.look(ada.id, {{1, 1}, {2, 2}});
  room.look(ada.id, {{5, 5}, {9, 9}});
  const Mail mail = room.collect();
  ASSERT_EQ(mail.views.size(), 1);
  EXPECT_EQ(mail.views.at(ada.id).max.x, 9);
}

TEST(Room, BoundsEachVisitorsWaitingCommandsApart) {
  Room room({});
  const TestVisitor eager(room, "eager");
  const TestVisitor calm(room, "calm");
  for (std::size_t i = 0; i < kMaxWaitingCommands; ++i)
    ASSERT_TRUE(room.post(eager.id, 1, game::Start{}));
  EXPECT_FALSE(room.post(eager.id, 1, game::Start{}));
  EXPECT_TRUE(room.post(calm.id, 1, game::Start{}));
  EXPECT_EQ(room.collect().orders.size(), kMaxWaitingCommands + 1);
  EXPECT_TRUE(room.post(eager.id, 1, game::Start{}));
}

TEST(Room, DoesNotCloseAsEmptyOnSomeoneWhoHasJustComeIn) {
  Room room({});
  const TestVisitor ada(room, "Ada");
  EXPECT_FALSE(room.close_if_empty());
  room.leave(ada.id);
  EXPECT_TRUE(room.close_if_empty());
  EXPECT_EQ(TestVisitor(room, "late").link->farewell, wire::Farewell::MatchClosed);
}

}  // namespace
}  // namespace redoubt::match
