#include "server/host/lobby.hpp"

#include <gtest/gtest.h>

#include <set>

#include "server/games/defense/bundled_rules.hpp"
#include "shared/core/secret.hpp"
#include "tests/match/recording_link.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::host {
namespace {

struct LobbyTest : testing::Test {
  LobbyTest() {
    catalog.add_map("meadow", {});
    catalog.add_rules(defense::game_type(), {defense::texts_of("classic")});
  }

  std::shared_ptr<match::Room> open(const MatchRequest& request = {}) {
    return lobby.open(request, [this](const auto& match) { denial = match.error().reason; });
  }

  std::shared_ptr<match::Room> quick_play(bool spectator, const std::string& name = "") {
    return lobby.quick_play({.name = name, .spectator = spectator}, "", "defense").value();
  }

  Catalog catalog{defense::only_defense()};
  Lobby lobby{catalog, {"meadow", "classic", 3, 2}, [](const auto&, const auto&) {}};
  std::optional<Denial::Reason> denial;
};

TEST_F(LobbyTest, AMapsOwnRulesAreItsDefault) {
  catalog.add_rules(defense::game_type(), {defense::texts_of("horde")});
  catalog.add_map("meadow", {}, {.rules = "horde"});
  EXPECT_EQ(quick_play(false)->config().rules, "horde");
  EXPECT_EQ(open({.rules = "classic"})->config().rules, "classic");
  catalog.add_map("meadow", {}, {.rules = "gone"});
  EXPECT_FALSE(open());
  EXPECT_EQ(denial, Denial::Reason::unknown_rules);
}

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
  const match::JoinedClient lingerer(*rooms[1], "Ada");
  rooms[1]->report({match::MatchState::ended});
  EXPECT_FALSE(open());
  EXPECT_EQ(denial, Denial::Reason::server_full);

  rooms[1]->leave(lingerer.id);
  EXPECT_TRUE(open());
  EXPECT_EQ(lobby.find(rooms[1]->config().id), nullptr);
  EXPECT_EQ(lobby.find(rooms[2]->config().id), rooms[2]);
  EXPECT_EQ(lobby.summaries().size(), 3);
}

TEST_F(LobbyTest, OneAddressMayHaveOnlySoManyMatchesThatHaveNotEnded) {
  const std::vector rooms{open({.opener = "192.0.2.1"}), open({.opener = "192.0.2.1"})};
  EXPECT_FALSE(open({.opener = "192.0.2.1"}));
  EXPECT_EQ(denial, Denial::Reason::too_many_matches);
  rooms[0]->report({match::MatchState::ended});
  EXPECT_TRUE(open({.opener = "192.0.2.1"}));
}

TEST_F(LobbyTest, AtTheirLimitAnOpenersAbandonedMatchGivesWay) {
  const MatchRequest request{.is_private = true, .opener = "192.0.2.1"};
  const std::vector rooms{open(request), open(request)};
  const match::JoinedClient in_play(*rooms[0], "Ada");
  const match::JoinedClient in_lobby(*rooms[1], "Ada");
  rooms[0]->report({match::MatchState::running});
  rooms[0]->leave(in_play.id);
  EXPECT_FALSE(open(request)) << "its player may be reloading";

  rooms[1]->leave(in_lobby.id);
  EXPECT_TRUE(open(request));
  EXPECT_TRUE(rooms[1]->was_abandoned());
  EXPECT_FALSE(rooms[0]->is_closed());

  std::list<match::Tracer> tracers;
  for (const auto time : {Clock::time_point(), Clock::time_point(match::kReturnGrace)}) {
    std::ignore = rooms[0]->poll_activity(time, tracers);
  }
  EXPECT_TRUE(open(request));
  EXPECT_TRUE(rooms[0]->was_abandoned());
  EXPECT_FALSE(open(request)) << "nobody has yet had the time to join the new ones";
}

TEST_F(LobbyTest, QuickPlayReturnsALeaverToTheirOwnSeat) {
  const match::Client ada{.name = "Ada", .client_key = "ada's"};
  const auto room = quick_play(false);
  const match::JoinedClient first(*room, ada);
  const match::JoinedClient bob(*room, "Bob");
  room->leave(first.id);
  room->leave(bob.id);
  room->report({match::MatchState::paused});
  const match::JoinedClient in_newer(*open(), "Cy");

  ASSERT_EQ(lobby.quick_play(ada, "", "defense").value(), room);
  const match::JoinedClient again(*room, ada);
  EXPECT_EQ(room->roster().participants.size(), 2);
  EXPECT_TRUE(match::in_seat(*room, 0).connected);
  const match::JoinedClient second_tab(*room, ada);
  EXPECT_EQ(match::in_seat(*room, 2).name, "Ada 2");
}

TEST_F(LobbyTest, QuickPlaySeatsNobodyDuringADrain) {
  const match::JoinedClient ada(*quick_play(false), "Ada");
  lobby.drain();
  EXPECT_EQ(lobby.quick_play({}, "", "defense").error().reason, Denial::Reason::draining);
}

TEST_F(LobbyTest, WhoeverOpenedAMatchIsItsHostThoughOthersGetThereFirst) {
  const auto room = open({.opener = "192.0.2.1", .host = {.key_digest = digest_of("ada's")}});
  for (int i = 0; i < 7; ++i) match::JoinedClient(*room, match::Client{.network = "203.0.113.7"});
  EXPECT_EQ(room->summary().players, match::seats_per_address(game::kDefaultSeats));
  room->set_locked(true);
  const match::JoinedClient ada(*room,
                                {.name = "Ada", .network = "192.0.2.1", .client_key = "ada's"});
  EXPECT_EQ(room->roster().host()->name, "Ada");
}

TEST_F(LobbyTest, ARematchAdmitsThoseWhoHadSeatsAndKeepsItsHostLockAndBars) {
  const auto room = open();
  for (const char* name : {"Ada", "Bob", "Eve"}) {
    match::JoinedClient(*room, {.name = name, .client_key = name, .name_is_fixed = true});
  }
  const std::vector<match::Inbox::Arrival> arrivals = room->collect().arrivals;
  room->kick(3, {.message = "No walls"});
  room->set_locked(true);
  room->report({match::MatchState::ended});
  ASSERT_FALSE(lobby.rematch(*room, ""));
  EXPECT_EQ(room->expel(2, {}).refusal, wire::Refusal::NotNow);

  const auto next = lobby.find(room->rematch_id());
  EXPECT_FALSE(next->summary().was_joined);
  for (const int i : {1, 0})
    match::JoinedClient(*next, match::Client{.name = "X", .token = arrivals[i].client.token});
  EXPECT_EQ(match::in_seat(*next, 0).name, "Bob");
  EXPECT_EQ(next->roster().host()->name, "Ada");
  EXPECT_EQ(
      match::JoinedClient(*next, match::Client{.name = "New", .client_key = "Eve"}).link->goodbye,
      "No walls");
  EXPECT_EQ(
      match::JoinedClient(*next, match::Client{.token = arrivals[2].client.token}).link->goodbye,
      "No walls");
  EXPECT_EQ(match::JoinedClient(*next, "Di").link->farewell, wire::Farewell::Locked);
}

TEST_F(LobbyTest, QuickPlayLeavesARematchsSeatsToThoseInvited) {
  const auto room = open();
  match::fill_seats(*room);
  room->report({match::MatchState::ended});
  ASSERT_FALSE(lobby.rematch(*room, ""));
  EXPECT_NE(quick_play(false)->config().id, room->rematch_id());
}

TEST_F(LobbyTest, AnAnnouncementReachesMatchesThatOpenLater) {
  lobby.announce({"Back at noon"});
  const auto room = open();
  const match::JoinedClient ada(*room, "Ada");
  EXPECT_EQ(room->collect().earlier_announcements.at(match::Announcement::Kind::message).text,
            "Back at noon");
}

TEST_F(LobbyTest, AMatchThatIsBeingRecoveredKeepsItsPlace) {
  lobby.expect("old");
  EXPECT_TRUE(open() && open());
  EXPECT_FALSE(open());
  EXPECT_TRUE(lobby.is_expected("old"));
  lobby.adopt("old", std::make_shared<match::Room>(match::MatchConfig{.id = "old"}));
  EXPECT_FALSE(lobby.is_expected("old"));
  EXPECT_NE(lobby.find("old"), nullptr);
}

TEST_F(LobbyTest, QuickPlayBringsPlayersTogetherUntilTheirMatchIsFullOrOver) {
  const auto first = quick_play(false);
  EXPECT_EQ(quick_play(false), first);
  const std::vector<match::JoinedClient> players = match::fill_seats(*first);
  const auto second = quick_play(false);
  EXPECT_NE(second, first);
  EXPECT_EQ(quick_play(true), first);

  first->kick_client(players[0].id, {});
  EXPECT_EQ(quick_play(false), first);
  first->report({match::MatchState::ended});
  EXPECT_EQ(quick_play(false), second);
}

TEST_F(LobbyTest, QuickPlayPassesOverPrivateMatchesAndThoseThatBarTheName) {
  const auto hidden = open({.is_private = true});
  const auto first = quick_play(false, "Cy");
  EXPECT_NE(first, hidden);
  EXPECT_EQ(lobby.find(hidden->config().id), hidden);
  const match::JoinedClient cy(*first, "Cy");
  first->kick(1, {});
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

  room->report({match::MatchState::ended});
  EXPECT_FALSE(lobby.rematch(*room, ""));
  EXPECT_FALSE(lobby.rematch(*room, ""));
  EXPECT_EQ(lobby.summaries().size(), 2);
  const match::MatchConfig config = lobby.find(room->collect().roster.value().rematch_id)->config();
  EXPECT_EQ(config.map, "canyon");
  EXPECT_EQ(config.difficulty, game::Difficulty::hard);
  EXPECT_TRUE(config.is_private);
  EXPECT_NE(config.seed, UINT64_MAX);
}

TEST_F(LobbyTest, IdsAreShortAndDoNotRepeat) {
  std::set<std::string> ids;
  for (int i = 0; i < 200; ++i) {
    const auto room = open();
    EXPECT_EQ(room->config().id.size(), 12);
    ids.insert(room->config().id);
    room->close("");
  }
  EXPECT_EQ(ids.size(), 200);
}

}  // namespace
}  // namespace redoubt::host
