#include "server/match/lobby.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/match/recording_link.hpp"

namespace redoubt::match {
namespace {

std::vector<TestVisitor> fill_seats(Room& room) {
  std::vector<TestVisitor> players;
  while (players.size() < game::kMaxPlayers) players.emplace_back(room, "");
  return players;
}

TEST(Room, GivesAVacantSeatBeforeANewOneAndPrefersTheVisitorsOwn) {
  Room room({});
  const TestVisitor ada(room, "Ada");
  const TestVisitor bob(room, "Bob");
  room.leave(ada.id);
  room.leave(bob.id);
  for (const char* name : {"Bob", "Cy", ""}) TestVisitor(room, name);

  const std::vector<Seat> seats = room.collect().roster.value().seats;
  ASSERT_EQ(seats.size(), 3);
  EXPECT_EQ(seats[0].name, "Cy");
  EXPECT_EQ(seats[1].name, "Bob");
  EXPECT_EQ(seats[2].name, "Player 3");
  EXPECT_FALSE(room.collect().roster);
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
  const TestVisitor back(room, "Ada", false, 7);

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

struct LobbyTest : testing::Test {
  LobbyTest() {
    catalog.add_map("meadow", {});
    catalog.add_rules({.name = "classic"});
  }

  std::shared_ptr<Room> open(const MatchRequest& request = {}) {
    return lobby.open(request, [this](const auto& match) { denial = match.error().reason; });
  }

  Catalog catalog;
  Lobby lobby{catalog, {"meadow", "classic", 3}, [](const auto&, const auto&) {}};
  std::optional<Denial::Reason> denial;
};

TEST_F(LobbyTest, TakesOnlyRegisteredNamesAndCappedLoads) {
  EXPECT_FALSE(open({.map = "maps/meadow.toml"}));
  EXPECT_EQ(denial, Denial::Reason::unknown_map);
  EXPECT_FALSE(open({.rules = "hard"}));
  EXPECT_EQ(denial, Denial::Reason::unknown_rules);
  EXPECT_FALSE(open({.enemies = std::uint64_t{1} << 32U}));
  EXPECT_EQ(denial, Denial::Reason::too_many_enemies);
  EXPECT_TRUE(open({.enemies = game::kMaxEnemies}) && open({.enemies = game::kMaxEnemies}));
  EXPECT_FALSE(open({.enemies = 1}));
  EXPECT_EQ(denial, Denial::Reason::server_full);
}

TEST_F(LobbyTest, AtItsLimitOnlyAnEndedAndEmptyMatchGivesWay) {
  const std::vector rooms{open(), open(), open()};
  const TestVisitor lingerer(*rooms[1], "Ada");
  rooms[1]->report({Stage::ended});
  EXPECT_FALSE(open());
  EXPECT_EQ(denial, Denial::Reason::server_full);

  rooms[1]->leave(lingerer.id);
  EXPECT_TRUE(open());
  EXPECT_EQ(lobby.find(rooms[1]->plan().id), nullptr);
  EXPECT_EQ(lobby.find(rooms[2]->plan().id), rooms[2]);
  EXPECT_EQ(lobby.summaries().size(), 3);
}

TEST_F(LobbyTest, QuickPlayBringsPlayersTogetherUntilTheirMatchIsFullOrOver) {
  const auto first = lobby.quick_play(false);
  EXPECT_EQ(lobby.quick_play(false), first);
  const std::vector<TestVisitor> players = fill_seats(*first);
  const auto second = lobby.quick_play(false);
  EXPECT_NE(second, first);
  EXPECT_EQ(lobby.quick_play(true), first);

  first->leave(players[0].id);
  EXPECT_EQ(lobby.quick_play(false), first);
  first->report({Stage::ended});
  EXPECT_EQ(lobby.quick_play(false), second);
}

TEST_F(LobbyTest, QuickPlayPassesOverPrivateMatchesAndThoseThatBarTheName) {
  const auto hidden = open({.is_private = true});
  const auto first = lobby.quick_play(false, "Cy");
  EXPECT_NE(first, hidden);
  EXPECT_EQ(lobby.find(hidden->plan().id), hidden);
  first->expel(0, "Cy");
  EXPECT_EQ(lobby.quick_play(false, "Ada"), first);
  EXPECT_NE(lobby.quick_play(false, "Cy"), first);
}

TEST_F(LobbyTest, AnEndedMatchHasOneRematchWhichDiffersOnlyInItsSeed) {
  catalog.add_map("canyon", {});
  const auto room = open({.map = "canyon",
                          .seed = UINT64_MAX,
                          .difficulty = game::Difficulty::hard,
                          .is_private = true});
  lobby.rematch(*room);
  EXPECT_EQ(room->rematch_id(), "");

  room->report({Stage::ended});
  lobby.rematch(*room);
  lobby.rematch(*room);
  EXPECT_EQ(lobby.summaries().size(), 2);
  const Plan plan = lobby.find(room->collect().roster.value().rematch_id)->plan();
  EXPECT_EQ(plan.map, "canyon");
  EXPECT_EQ(plan.difficulty, game::Difficulty::hard);
  EXPECT_TRUE(plan.is_private);
  EXPECT_NE(plan.seed, UINT64_MAX);
}

TEST_F(LobbyTest, IdsAreShortAndDoNotRepeat) {
  std::set<std::string> ids;
  for (int i = 0; i < 200; ++i) {
    const auto room = open();
    EXPECT_EQ(room->plan().id.size(), 12);
    ids.insert(room->plan().id);
    room->close("");
  }
  EXPECT_EQ(ids.size(), 200);
}

}  // namespace
}  // namespace redoubt::match
