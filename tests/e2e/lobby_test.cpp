// An evening on one real server: choosing a match, playing it together, and playing again.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {
namespace {

using Json = nlohmann::json;
using wire::Refusal;

constexpr std::string_view kBriefRules = R"(version = 1
description = "Over in a second"
duration_s = 1
base_health = 10
starting_credits = 100

[[enemy]]
name = "soldier"
health = 1
speed_mps = 1

[[structure]]
name = "wall"
cost = 1
health = 1

[[wave]]
start_s = 0
enemies = { soldier = 1 }
)";

std::string open_grid(int side) {
  std::string text =
      "type octile\nheight " + std::to_string(side) + "\nwidth " + std::to_string(side) + "\nmap\n";
  for (int row = 0; row < side; ++row) text += std::string(side, '.') + "\n";
  return text;
}

Json get(const TestServer& server, const std::string& path) {
  return Json::parse(request(server.play_port, "GET " + path).body);
}

std::map<std::string, std::string> descriptions(const Json& items) {
  std::map<std::string, std::string> by_name;
  for (const Json& item : items) by_name[item.at("name")] = item.at("description");
  return by_name;
}

void expect_accepted(TestClient& client, const client::Bytes& command) {
  EXPECT_EQ(client.command(command).refusal, Refusal::Accepted);
}

TEST(Lobby, OffersAHostsOwnFilesAndSkipsTheBadOnesSayingWhy) {
  const ScratchFolder data;
  data.write("maps/old fórd.MAP", open_grid(30));
  const std::string walled =
      data.write("maps/canyon.map", "type octile\nheight 1\nwidth 1\nmap\n@\n");
  data.write("rules/brief.toml", kBriefRules);
  const std::string typo =
      data.write("rules/typo.toml", "durration_s = 5\n" + std::string(kBriefRules));
  const TestServer server({"--data-dir", data.path(), "--rules", "brief"});
  EXPECT_PRED2(contains, server.log(), walled + ":");
  EXPECT_PRED2(contains, server.log(), typo + ":1");

  const Json catalog = get(server, "/api/catalog");
  EXPECT_EQ(catalog.at("default_rules"), "brief");
  EXPECT_EQ(descriptions(catalog.at("rules")).at("brief"), "Over in a second");
  EXPECT_FALSE(descriptions(catalog.at("rules")).contains("typo"));
  EXPECT_TRUE(descriptions(catalog.at("maps")).contains("old fórd"));
  for (const std::string name : {"old%20f%C3%B3rd", "meadow", "canyon"}) {
    EXPECT_EQ(request(server.play_port, "GET /api/maps/" + name + ".png").body.substr(1, 3), "PNG");
  }

  TestClient ada(server.play_port);
  ASSERT_TRUE(ada.join(server.open_match(R"({"map":"old fórd"})"), "Ada"));
  EXPECT_EQ(ada.world.welcome()->map()->size_x_m(), 60);
}

TEST(Lobby, FriendsReadyUpPlayAPrivateMatchAndMeetInItsRematch) {
  const ScratchFolder data;
  const TestServer server({"--rules", data.write("brief.toml", kBriefRules)});
  const std::string id = server.open_match(R"({"difficulty":"hard","private":true})");
  TestClient ada(server.play_port);
  TestClient bob(server.play_port);
  ASSERT_TRUE(ada.join(id, "Ada") && bob.join(id, "Bob"));
  EXPECT_EQ(ada.command(client::rematch_message(ada.next())).refusal, Refusal::NotNow);

  expect_accepted(ada, client::ready_message(ada.next()));
  expect_accepted(bob, client::ready_message(bob.next()));
  ASSERT_TRUE(eventually([&] { return ada.world.status().phase == wire::Phase::Won; }));
  ASSERT_TRUE(ada.plays_on());
  EXPECT_EQ(ada.world.status().figures.size(), 2);

  expect_accepted(ada, client::rematch_message(ada.next()));
  expect_accepted(bob, client::rematch_message(bob.next()));
  EXPECT_EQ(bob.rematch_id, ada.rematch_id);
  EXPECT_NE(bob.rematch_id, id);
  TestClient again(server.play_port);
  ASSERT_TRUE(again.join(bob.rematch_id, "Bob"));
  EXPECT_EQ(again.world.status().phase, wire::Phase::Preparing);
  EXPECT_EQ(again.world.welcome()->rules()->difficulty(), wire::Difficulty::Hard);
  EXPECT_TRUE(get(server, "/api/matches").at("matches").empty());
}

TEST(Lobby, PlayersTalkPauseAndVoteOneOfThemOut) {
  const TestServer server;
  TestClient ada(server.play_port);
  TestClient bob(server.play_port);
  TestClient cy(server.play_port);
  ASSERT_TRUE(ada.join("", "Ada") && bob.join("", "Bob") && cy.join("", "Cy"));
  expect_accepted(ada, client::start_message(ada.next()));
  expect_accepted(ada, client::profile_message(ada.next(), " Ада "));
  expect_accepted(ada, client::give_message(ada.next(), 1, 5));
  expect_accepted(ada, client::ping_message(ada.next(), {9, 0, 9}));
  for (TestClient* voter : {&ada, &bob}) {
    expect_accepted(*voter, client::vote_message(voter->next(), wire::Motion::Pause));
  }
  expect_accepted(cy, client::chat_message(cy.next(), "<b>你好</b>\n"));
  for (TestClient* voter : {&bob, &ada}) {
    expect_accepted(*voter, client::vote_message(voter->next(), wire::Motion::Kick, true, 2));
  }
  EXPECT_EQ(cy.farewell(), wire::Farewell::Kicked);
  ASSERT_TRUE(eventually([&] { return bob.notices.size() == 5; }));
  EXPECT_TRUE(bob.paused);
  EXPECT_EQ(bob.notices, (Words{"Ада gave Bob 5 credits.", "Ада marked a place.",
                                "The vote to pause passed.", "<b>你好</b>", "Ада kicked Cy."}));
  EXPECT_EQ(get(server, "/api/matches").at("matches").at(0).at("state"), "paused");

  TestClient back(server.play_port);
  EXPECT_FALSE(back.join(ada.world.welcome()->match_id()->str(), "cy"));
  EXPECT_EQ(back.farewell(), wire::Farewell::Kicked);
}

}  // namespace
}  // namespace redoubt::e2e
