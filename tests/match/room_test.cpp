#include "server/match/room.hpp"

#include <gtest/gtest.h>

#include <tuple>

#include "tests/match/recording_link.hpp"

namespace redoubt::match {
namespace {

using namespace std::chrono_literals;

void pass_time(Room& room, Clock::duration since_the_start) {
  std::list<Tracer> tracers;
  std::ignore = room.look_in(Clock::time_point(1h) + since_the_start, tracers);
}

bool bars(const Room& room, const Visitor& visitor) {
  const auto placement = room.place(visitor);
  return !placement && placement.error().farewell == wire::Farewell::Kicked;
}

TEST(Room, KeepsAVacantSeatFromSomeoneOfTheSameName) {
  Room room({});
  room.report({Stage::running});
  const TestVisitor ada(room, "Ada");
  room.leave(ada.id);
  pass_time(room, 0s);
  pass_time(room, 1h);
  for (const char* name : {"Ada", ""}) TestVisitor(room, name);

  EXPECT_FALSE(in_seat(room, 0).connected);
  EXPECT_EQ(in_seat(room, 1).name, "Ada 2");
  EXPECT_EQ(in_seat(room, 2).name, "Player 3");
  EXPECT_TRUE(room.collect().roster);
  EXPECT_FALSE(room.collect().roster);
}

TEST(Room, GivesNoTwoPeopleNamesThatLookTheSame) {
  Room room({});
  for (const char* name : {"Zoë", "zoe\u0308", "ＺＯË", "Z\u200Boë\u00A0", "\u3164\u200D"}) {
    TestVisitor(room, name);
  }
  const TestVisitor reversed(room, "\u202Eëoz");
  const TestVisitor joined(room, "👩\u200D🚀 \u3000 می\u200Cروم");
  const TestVisitor watcher(room, "ZOË", /*spectator=*/true);
  std::vector<std::string> names;
  for (const Attendance& who : room.attendance()) names.push_back(who.name);
  EXPECT_EQ(names, (std::vector<std::string>{"Zoë", "zoe\u0308 2", "ＺＯË 3", "Zoë 4", "Player 5",
                                             "ëoz", "👩\u200D🚀 می\u200Cروم", "ZOË 5"}));
}

TEST(Room, ShortensALongNameToMakeRoomForItsNumber) {
  Room room({});
  for (int i = 0; i < 2; ++i) TestVisitor(room, std::string(32, 'a'));
  EXPECT_EQ(in_seat(room, 1).name, std::string(30, 'a') + " 2");
}

TEST(Room, LeavesHalfOfAPublicMatchToOthersUnlessTheAddressIsTheHosts) {
  for (const auto& [is_private, network, seats] :
       {std::tuple{false, "203.0.113.7", 5}, {false, "192.0.2.1", 8}, {true, "203.0.113.7", 8}}) {
    Room room({.is_private = is_private});
    const TestVisitor host(room, Visitor{.network = "192.0.2.1"});
    for (int i = 0; i < 7; ++i) TestVisitor(room, Visitor{.network = network});
    EXPECT_EQ(room.summary().players, seats) << network;
  }
}

TEST(Room, VoidsTheTokensThatAKickedPlayerCollectedByComingAndGoing) {
  Room room({});
  const TestVisitor ada(room, Visitor{.network = "192.0.2.1"});
  const TestVisitor first(room, Visitor{.network = "203.0.113.7"});
  const std::string spare = room.collect().arrivals.at(1).visitor.token;
  room.leave(first.id);
  pass_time(room, 0s);
  pass_time(room, kReturnGrace);
  const TestVisitor second(room, Visitor{.network = "203.0.113.7"});
  ASSERT_TRUE(room.kick_visitor(second.id, {}));
  EXPECT_FALSE(room.place({.token = spare}));
}

TEST(Room, RemembersOnlySoManyOfThoseWhoLeftItsLobby) {
  Room room({});
  const TestVisitor ada(room, "Ada");
  for (int i = 0; i < 100; ++i) {
    room.leave(TestVisitor(room, "").id);
    pass_time(room, 2 * i * kReturnGrace);
    pass_time(room, ((2 * i) + 1) * kReturnGrace);
  }
  EXPECT_EQ(room.roster().participants.size(), 1 + kMaxUnlisted);
  EXPECT_EQ(room.roster().participants.back().id, 101);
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
  EXPECT_EQ(in_seat(room, 5).name, "Di");
  EXPECT_EQ(TestVisitor(room, Visitor{.token = token}).link->farewell, wire::Farewell::MatchFull);
}

TEST(Room, BarsAKickedPlayersAddressUnlessAnotherPlayerSharesIt) {
  Room room({});
  const TestVisitor ada(room, Visitor{.name = "Ada", .network = "192.0.2.1"});
  const TestVisitor flatmate(room, Visitor{.name = "Bob", .network = "192.0.2.1"});
  const TestVisitor stranger(room, Visitor{.name = "Cy", .network = "192.0.2.2", .account = "41"});
  EXPECT_TRUE(room.kick_visitor(flatmate.id, {}));
  EXPECT_TRUE(room.kick_visitor(stranger.id, {}));
  EXPECT_FALSE(room.kick_visitor(stranger.id, {}));

  EXPECT_FALSE(bars(room, {.name = "Di", .network = "192.0.2.1"}));
  EXPECT_TRUE(bars(room, {.name = "Di", .network = "192.0.2.2"}));
  EXPECT_TRUE(bars(room, {.name = "Di", .network = "192.0.2.3", .account = "41"}));
}

TEST(Room, ThatIsFullTurnsAwayPlayersButNotSpectators) {
  Room room({});
  fill_seats(room);
  EXPECT_EQ(TestVisitor(room, "late").link->farewell, wire::Farewell::MatchFull);
  for (std::size_t i = 0; i < kMaxSpectators; ++i) ASSERT_NE(TestVisitor(room, "", true).id, 0);
  EXPECT_EQ(TestVisitor(room, "", true).link->farewell, wire::Farewell::MatchFull);
  EXPECT_EQ(room.summary().players, defense::kMaxPlayers);
}

TEST(Room, GivesEachSeatItsWishedColourIfNoOtherHasIt) {
  Room room({});
  const TestVisitor ada(room, "Ada", false, 1);
  for (const std::uint8_t wish : {1, 8, 255, 7}) TestVisitor(room, "", false, wish);
  room.leave(ada.id);

  const Mail mail = room.collect();
  std::vector<int> colours;
  for (const Participant& each : mail.roster.value().participants) colours.push_back(each.colour);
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
    ASSERT_TRUE(room.post(eager.id, 1, defense::Start{}));
  EXPECT_FALSE(room.post(eager.id, 1, defense::Start{}));
  EXPECT_TRUE(room.post(calm.id, 1, defense::Start{}));
  EXPECT_EQ(room.collect().orders.size(), kMaxWaitingCommands + 1);
  EXPECT_TRUE(room.post(eager.id, 1, defense::Start{}));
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
