#include "server/match/room.hpp"

#include <gtest/gtest.h>

#include <tuple>

#include "tests/match/recording_link.hpp"

namespace redoubt::match {
namespace {

using namespace std::chrono_literals;

void pass_time(Room& room, Clock::duration since_the_start) {
  std::list<Tracer> tracers;
  std::ignore = room.poll_activity(Clock::time_point(1h) + since_the_start, tracers);
}

bool bans(const Room& room, const Client& client) {
  const auto placement = room.place(client);
  return !placement && placement.error().farewell == wire::Farewell::Kicked;
}

TEST(Room, KeepsAVacantSeatFromSomeoneOfTheSameName) {
  Room room({});
  room.report({MatchState::running});
  const JoinedClient ada(room, "Ada");
  room.leave(ada.id);
  pass_time(room, 0s);
  pass_time(room, 1h);
  for (const char* name : {"Ada", ""}) JoinedClient(room, name);

  EXPECT_FALSE(in_seat(room, 0).connected);
  EXPECT_EQ(in_seat(room, 1).name, "Ada 2");
  EXPECT_EQ(in_seat(room, 2).name, "Player 3");
  EXPECT_TRUE(room.collect().roster);
  EXPECT_FALSE(room.collect().roster);
}

TEST(Room, GivesNoTwoPeopleNamesThatLookTheSame) {
  Room room({});
  for (const char* name : {"Zoë", "zoe\u0308", "ＺＯË", "Z\u200Boë\u00A0", "\u3164\u200D"}) {
    JoinedClient(room, name);
  }
  const JoinedClient reversed(room, "\u202Eëoz");
  const JoinedClient joined(room, "👩\u200D🚀 \u3000 می\u200Cروم");
  const JoinedClient watcher(room, "ZOË", /*spectator=*/true);
  std::vector<std::string> names;
  for (const ClientInfo& who : room.clients()) names.push_back(who.name);
  EXPECT_EQ(names, (std::vector<std::string>{"Zoë", "zoe\u0308 2", "ＺＯË 3", "Zoë 4", "Player 5",
                                             "ëoz", "👩\u200D🚀 می\u200Cروم", "ZOË 5"}));
}

TEST(Room, ShortensALongNameToMakeRoomForItsNumber) {
  Room room({});
  for (int i = 0; i < 2; ++i) JoinedClient(room, std::string(32, 'a'));
  EXPECT_EQ(in_seat(room, 1).name, std::string(30, 'a') + " 2");
}

TEST(Room, LeavesHalfOfAPublicMatchToOthersUnlessTheAddressIsTheHosts) {
  for (const auto& [is_private, network, seats] :
       {std::tuple{false, "203.0.113.7", 5}, {false, "192.0.2.1", 8}, {true, "203.0.113.7", 8}}) {
    Room room({.is_private = is_private});
    const JoinedClient host(room, Client{.network = "192.0.2.1"});
    for (int i = 0; i < 7; ++i) JoinedClient(room, Client{.network = network});
    EXPECT_EQ(room.summary().players, seats) << network;
  }
}

TEST(Room, VoidsTheTokensThatAKickedPlayerCollectedByComingAndGoing) {
  Room room({});
  const JoinedClient ada(room, Client{.network = "192.0.2.1"});
  const JoinedClient first(room, Client{.network = "203.0.113.7"});
  const std::string spare = room.collect().arrivals.at(1).client.token;
  room.leave(first.id);
  pass_time(room, 0s);
  pass_time(room, kReturnGrace);
  const JoinedClient second(room, Client{.network = "203.0.113.7"});
  ASSERT_TRUE(room.kick_client(second.id, {}));
  EXPECT_FALSE(room.place({.token = spare}));
}

TEST(Room, RemembersOnlySoManyOfThoseWhoLeftItsLobby) {
  Room room({});
  const JoinedClient ada(room, "Ada");
  for (int i = 0; i < 100; ++i) {
    room.leave(JoinedClient(room, "").id);
    pass_time(room, 2 * i * kReturnGrace);
    pass_time(room, ((2 * i) + 1) * kReturnGrace);
  }
  EXPECT_EQ(room.roster().participants.size(), 1 + kMaxUnlisted);
  EXPECT_EQ(room.roster().participants.back().id, 101);
}

TEST(Room, ThatIsFullGivesAwayTheLongestVacantSeatOnceItsReserveRunsOut) {
  Room room({});
  room.report({MatchState::running});
  const std::vector<JoinedClient> players = fill_seats(room);
  const std::string token = room.collect().arrivals.at(5).client.token;
  room.leave(players[5].id);
  pass_time(room, 0s);
  room.leave(players[2].id);
  pass_time(room, kSeatReserve - 1s);
  EXPECT_EQ(JoinedClient(room, "early").link->farewell, wire::Farewell::MatchFull);

  pass_time(room, kSeatReserve);
  EXPECT_NE(JoinedClient(room, "Di").id, 0);
  EXPECT_EQ(in_seat(room, 5).name, "Di");
  EXPECT_EQ(JoinedClient(room, Client{.token = token}).link->farewell, wire::Farewell::MatchFull);
}

TEST(Room, BarsAKickedPlayersAddressUnlessAnotherPlayerSharesIt) {
  Room room({});
  const JoinedClient ada(room, Client{.name = "Ada", .network = "192.0.2.1"});
  const JoinedClient flatmate(room, Client{.name = "Bob", .network = "192.0.2.1"});
  const JoinedClient stranger(room, Client{.name = "Cy", .network = "192.0.2.2", .account = "41"});
  EXPECT_TRUE(room.kick_client(flatmate.id, {}));
  EXPECT_TRUE(room.kick_client(stranger.id, {}));
  EXPECT_FALSE(room.kick_client(stranger.id, {}));

  EXPECT_FALSE(bans(room, {.name = "Di", .network = "192.0.2.1"}));
  EXPECT_TRUE(bans(room, {.name = "Di", .network = "192.0.2.2"}));
  EXPECT_TRUE(bans(room, {.name = "Di", .network = "192.0.2.3", .account = "41"}));
}

TEST(Room, ThatIsFullTurnsAwayPlayersButNotSpectators) {
  Room room({});
  fill_seats(room);
  EXPECT_EQ(JoinedClient(room, "late").link->farewell, wire::Farewell::MatchFull);
  for (std::size_t i = 0; i < kMaxSpectators; ++i) ASSERT_NE(JoinedClient(room, "", true).id, 0);
  EXPECT_EQ(JoinedClient(room, "", true).link->farewell, wire::Farewell::MatchFull);
  EXPECT_EQ(room.summary().players, game::kDefaultSeats);
}

TEST(Room, GivesEachSeatItsWishedColourIfNoOtherHasIt) {
  Room room({});
  const JoinedClient ada(room, "Ada", false, 1);
  for (const std::uint8_t wish : {1, 8, 255, 7}) JoinedClient(room, "", false, wish);
  room.leave(ada.id);

  const Inbox inbox = room.collect();
  std::vector<int> colours;
  for (const Participant& each : inbox.roster.value().participants) colours.push_back(each.colour);
  EXPECT_EQ(colours, (std::vector{1, 0, 2, 3, 7}));
}

TEST(Room, KeepsOnlyTheLatestView) {
  Room room({});
  const JoinedClient ada(room, "Ada");
  room.set_view(ada.id, {{1, 1}, {2, 2}});
  room.set_view(ada.id, {{5, 5}, {9, 9}});
  const Inbox inbox = room.collect();
  ASSERT_EQ(inbox.views.size(), 1);
  EXPECT_EQ(inbox.views.at(ada.id).max.x, 9);
}

TEST(Room, BoundsEachClientsWaitingCommandsApart) {
  Room room({});
  const JoinedClient eager(room, "eager");
  const JoinedClient calm(room, "calm");
  for (std::size_t i = 0; i < kMaxWaitingCommands; ++i)
    ASSERT_TRUE(room.post(eager.id, 1, game::Start{}));
  EXPECT_FALSE(room.post(eager.id, 1, game::Start{}));
  EXPECT_TRUE(room.post(calm.id, 1, game::Start{}));
  EXPECT_EQ(room.collect().commands.size(), kMaxWaitingCommands + 1);
  EXPECT_TRUE(room.post(eager.id, 1, game::Start{}));
}

TEST(Room, DoesNotCloseAsEmptyOnSomeoneWhoHasJustComeIn) {
  Room room({});
  const JoinedClient ada(room, "Ada");
  EXPECT_FALSE(room.close_if_empty());
  room.leave(ada.id);
  EXPECT_TRUE(room.close_if_empty());
  EXPECT_EQ(JoinedClient(room, "late").link->farewell, wire::Farewell::MatchClosed);
}

TEST(Room, APublicDailyMatchSeatsOnlyItsOwnPlayersOnceItHasStarted) {
  for (const bool is_private : {false, true}) {
    Room room({.map = "daily/2026-03-02", .is_private = is_private});
    const JoinedClient ada(room, Client{.name = "Ada", .client_key = "ada"});
    const JoinedClient bob(room, "Bob");
    ASSERT_NE(bob.id, 0);
    room.begin_play({});
    room.report({MatchState::running});
    room.leave(ada.id);

    EXPECT_EQ(room.place({.name = "Eve"}).has_value(), is_private);
    EXPECT_EQ(JoinedClient(room, "Eve").id != 0, is_private);
    EXPECT_NE(JoinedClient(room, "Sam", /*spectator=*/true).id, 0);
    EXPECT_TRUE(room.has_seat(JoinedClient(room, Client{.name = "Ada", .client_key = "ada"}).id));
  }
}

}  // namespace
}  // namespace redoubt::match
