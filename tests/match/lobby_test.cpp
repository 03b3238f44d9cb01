#include "server/match/lobby.hpp"

#include <gtest/gtest.h>

#include <set>

#include "server/content/content.hpp"
#include "tests/match/recording_link.hpp"

namespace redoubt::match {
namespace {

struct LobbyTest : testing::Test {
  LobbyTest() {
    catalog.add_map("meadow", {});
    EXPECT_TRUE(catalog.add_rules(content::load_rules_texts("classic").value()));
  }

  std::shared_ptr<Room> open(const MatchRequest& request = {}) {
    return lobby.open(request, [this](const auto& match) { denial = match.error().reason; });
  }

  std::shared_ptr<Room> quick_play(bool spectator, const std::string& name = "") {
    return lobby.quick_play({.name = name, .spectator = spectator}, "").value();
  }

  Catalog catalog;
  Lobby lobby{catalog, {"meadow", "classic", 3, 2}, [](const auto&, const auto&) {}};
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

TEST_F(LobbyTest, OneAddressMayHaveOnlySoManyMatchesThatHaveNotEnded) {
  const std::vector rooms{open({.opener = "192.0.2.1"}), open({.opener = "192.0.2.1"})};
  EXPECT_FALSE(open({.opener = "192.0.2.1"}));
  EXPECT_EQ(denial, Denial::Reason::too_many_matches);
  rooms[0]->report({Stage::ended});
  EXPECT_TRUE(open({.opener = "192.0.2.1"}));
}

TEST_F(LobbyTest, AMatchThatIsBeingRecoveredKeepsItsPlace) {
  lobby.expect("old");
  EXPECT_TRUE(open() && open());
  EXPECT_FALSE(open());
  EXPECT_TRUE(lobby.is_expected("old"));
  lobby.adopt("old", std::make_shared<Room>(Plan{.id = "old"}));
  EXPECT_FALSE(lobby.is_expected("old"));
  EXPECT_NE(lobby.find("old"), nullptr);
}

TEST_F(LobbyTest, QuickPlayBringsPlayersTogetherUntilTheirMatchIsFullOrOver) {
  const auto first = quick_play(false);
  EXPECT_EQ(quick_play(false), first);
  const std::vector<TestVisitor> players = fill_seats(*first);
  const auto second = quick_play(false);
  EXPECT_NE(second, first);
  EXPECT_EQ(quick_play(true), first);

  first->kick(players[0].id, wire::Farewell::Kicked, "");
  EXPECT_EQ(quick_play(false), first);
  first->report({Stage::ended});
  EXPECT_EQ(quick_play(false), second);
}

TEST_F(LobbyTest, QuickPlayPassesOverPrivateMatchesAndThoseThatBarTheName) {
  const auto hidden = open({.is_private = true});
  const auto first = quick_play(false, "Cy");
  EXPECT_NE(first, hidden);
  EXPECT_EQ(lobby.find(hidden->plan().id), hidden);
  const TestVisitor cy(*first, "Cy");
  first->expel(0, "Cy");
  EXPECT_EQ(quick_play(false, "Ada"), first);
  EXPECT_NE(quick_play(false, "Cy"), first);
}

TEST_F(LobbyTest, AnEndedMatchHasOneRematchWhichDiffersOnlyInItsSeed) {
  catalog.add_map("canyon", {});
  const auto room = open({.map = "canyon",
                          .seed = UINT64_MAX,
                          .difficulty = game::Difficulty::hard,
                          .is_private = true});
  EXPECT_FALSE(lobby.rematch(*room, ""));
  EXPECT_EQ(room->rematch_id(), "");

  room->report({Stage::ended});
  EXPECT_FALSE(lobby.rematch(*room, ""));
  EXPECT_FALSE(lobby.rematch(*room, ""));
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
