// People, seats and hosts on a real server, as a client of the first protocol meets them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>

#include "tests/e2e/harness.hpp"
#include "tests/support/program.hpp"

namespace redoubt::e2e {
namespace {

using app::Json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using wire::Farewell;
using wire::Motion;
using wire::Refusal;

constexpr const char* kKey = "0123456789abcdef0123456789abcdef";

struct People : testing::Test {
  void start(Words flags = {}) {
    flags.insert(flags.end(), {"--data-dir", data.path(), "--trusted-proxies", "127.0.0.1", "--map",
                               "tests/e2e/browser/fixtures/yard.toml", "--rules",
                               "tests/match/fixtures/skirmish.toml"});
    server.emplace(flags);
  }
  void open() {
    start();
    id = server->open_match();
  }

  TestClient& knock(const std::string& name, const std::string& address,
                    const client::Credentials& credentials = {}) {
    TestClient& client = clients.emplace_back(server->play_port, address);
    std::ignore = client.join(id, name, false, credentials);
    return client;
  }
  static Refusal ask(TestClient& client, const auto& message, const auto&... arguments) {
    return client.command(message(client.next(), arguments...)).refusal;
  }
  static void await_the_end(const TestClient& client) {
    ASSERT_TRUE(eventually([&] { return client.world.status().phase == wire::Phase::Won; }));
  }

  [[nodiscard]] app::Ending admin(Words words) const {
    words.insert(words.begin(), {"admin", "--data-dir", data.path(), "--url",
                                 "http://127.0.0.1:" + std::to_string(server->ops_port)});
    return app::run("redoubt", words);
  }
  [[nodiscard]] Json list(const std::string& name) const {
    return app::json_of(admin({name, "--json"})).at(name);
  }

  ScratchFolder data;
  std::optional<TestServer> server;
  std::string id;
  std::deque<TestClient> clients;
};

TEST_F(People, ABanFromTheCommandLineHitsWhoeverWasListed) {
  open();
  knock("Ada", "192.0.2.1");
  knock("Eve", "192.0.2.2");
  const std::string eve = list("players").at(1).at("player");
  ASSERT_EQ(admin({"kick", id, eve}).status, 0);
  TestClient& newcomer = knock("Di", "192.0.2.3");
  ASSERT_EQ(admin({"ban", id, eve, "--undo"}).status, 0);
  EXPECT_EQ(list("bans").at(0).at("name"), "Eve");
  EXPECT_TRUE(newcomer.plays_on());
}

TEST_F(People, TheRecordsHaveEveryoneWhoPlayedAndNobodyElse) {
  open();
  TestClient& ada = knock("Ada", "192.0.2.1");
  TestClient& eve = knock("Eve", "192.0.2.2");
  TestClient& passer_by = knock("Gone", "192.0.2.3");
  ASSERT_EQ(ask(passer_by, client::give_message, 0, 100), Refusal::Accepted);
  passer_by.connection.close();
  ASSERT_TRUE(eventually([&] { return ada.roster.back().empty(); }));
  ASSERT_EQ(ask(eve, client::give_message, 0, 100), Refusal::Accepted);
  ASSERT_EQ(ask(ada, client::start_message), Refusal::Accepted);
  ASSERT_EQ(admin({"kick", id, "2"}).status, 0);
  const TestClient& di = knock("Di", "192.0.2.4");
  EXPECT_EQ(di.world.status().scores.at(0).credits(), 200);
  EXPECT_EQ(di.world.status().scores.at(di.world.welcome()->player()).credits(), 100);

  await_the_end(ada);
  EXPECT_EQ(knock("Late", "192.0.2.5").world.welcome()->player(), kNoPlayer);
  ASSERT_TRUE(eventually([&] { return !list("results").empty(); }));
  std::map<std::string, int> given;
  const Json players = list("results").at(0).at("players");
  for (const Json& player : players) given[player.at("name")] = player.at("given");
  EXPECT_EQ(given, (std::map<std::string, int>{{"Ada", 0}, {"Eve", 100}, {"Di", 0}}));
  Json replay;
  ASSERT_TRUE(eventually([&] {
    replay = Json::parse(request(server->play_port, "GET /api/replays/" + id).body);
    return replay.value("result", "") == "won";
  }));
  EXPECT_EQ(replay.at("players"), Json::array({"Ada", "Eve", "Di"}));
}

TEST_F(People, ASeatCarriesItsHolderIntoTheRematchAndAKickKeepsOneOut) {
  start({"--ticket-secret", kKey});
  const auto ticket = [&](Words words) {
    words.insert(words.begin(), {"ticket", "--ticket-secret", kKey});
    return Program("redoubt", words).process().read_line(kPatience).value();
  };
  TestClient& eve = knock("Eve", "192.0.2.1", {.ticket = ticket({"eve"})});
  id = eve.world.welcome()->match_id()->str();
  TestClient& ada = knock("Ada", "192.0.2.1", {.ticket = ticket({"ada", "--match", id})});
  ASSERT_EQ(ask(eve, client::start_message), Refusal::Accepted);
  ASSERT_EQ(admin({"kick", id, "1", "--reason", "walls"}).status, 0);
  EXPECT_THAT(knock("", "192.0.2.1", {.token = eve.token()}).goodbye_text, HasSubstr("walls"));
  await_the_end(ada);
  const std::string single_use = ticket({"di", "--single-use"});
  EXPECT_EQ(knock("Di", "192.0.2.4", {.ticket = single_use}).token(), "");
  ASSERT_EQ(ask(ada, client::rematch_message), Refusal::Accepted);

  id = ada.rematch_id;
  EXPECT_THAT(knock("", "192.0.2.1", {.token = ada.token()}).roster, ElementsAre("Ada"));
  EXPECT_EQ(knock("New", "192.0.2.1", {.ticket = ticket({"eve"})}).goodbye, Farewell::Kicked);
  EXPECT_EQ(knock("Di", "192.0.2.4", {.ticket = single_use}).goodbye, std::nullopt);
}

TEST_F(People, NobodyJoinsUnderAnothersName) {
  open();
  knock("Ada", "192.0.2.1");
  EXPECT_THAT(knock("A\u200BDA", "192.0.2.2").roster, ElementsAre("Ada", "ADA 2"));
}

TEST_F(People, SevenStrangersNeitherRemoveTheHostNorKeepAFriendOut) {
  open();
  TestClient& host = knock("Ada", "192.0.2.1");
  for (int i = 0; i < 7; ++i) knock("", "203.0.113.7");
  for (TestClient& stranger : clients) {
    if (&stranger == &host || stranger.goodbye) continue;
    ask(stranger, client::vote_message, Motion::Kick, true, 0);
  }
  EXPECT_TRUE(host.plays_on());
  EXPECT_THAT(knock("Bob", "192.0.2.2").roster, Contains("Bob"));
}

TEST_F(People, EightFriendsBehindOneRouterPlayTogether) {
  open();
  for (int i = 0; i < 8; ++i) EXPECT_EQ(knock("", "192.0.2.1").roster.size(), i + 1);
}

TEST_F(People, AbandonedPrivateMatchesDoNotLockTheirOpenerOut) {
  start({"--max-matches-per-address", "2"});
  for (int i = 0; i < 3; ++i) {
    const Reply reply = request(server->play_port, "POST /api/matches", R"({"private":true})",
                                "X-Forwarded-For: 192.0.2.1\r\n");
    ASSERT_EQ(reply.status, 201) << reply.body;
    id = Json::parse(reply.body).at("id");
    knock("Ada", "192.0.2.1").connection.close();
    ASSERT_TRUE(eventually([&] { return server->metric("redoubt_clients") == 0; }));
  }
}

TEST_F(People, OneWhoReturnsDuringADrainIsToldOfItAndQuickPlayIsRefused) {
  start({"--drain-seconds", "600"});
  TestClient& ada = knock("Ada", "192.0.2.1");
  ASSERT_EQ(ask(ada, client::start_message), Refusal::Accepted);
  ASSERT_EQ(admin({"announce", "Back at noon"}).status, 0);
  ASSERT_EQ(admin({"drain"}).status, 0);
  EXPECT_EQ(knock("Bob", "192.0.2.2").goodbye, Farewell::ShuttingDown);
  id = ada.world.welcome()->match_id()->str();
  EXPECT_THAT(knock("", "192.0.2.1", {.token = ada.token()}).notices,
              testing::UnorderedElementsAre("Back at noon", HasSubstr("The server stops within")));
}

TEST_F(People, AnActionThatWouldMisleadIsRefused) {
  open();
  knock("Ada", "192.0.2.1");
  EXPECT_THAT(admin({"ban", id, "1", "--duration", "7"}).log, HasSubstr("no unit"));
  EXPECT_THAT(admin({"ban", "--account", "Ada"}).log, HasSubstr("nobody has an account"));
  EXPECT_THAT(admin({"undo", id, "1"}).log, HasSubstr("nothing that they built"));
}

}  // namespace
}  // namespace redoubt::e2e
