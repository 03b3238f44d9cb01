// The routes under /admin, over rooms that no match ticks and a clock that the test turns.
#include "server/admin/service.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <future>
#include <nlohmann/json.hpp>

#include "server/admin/commands.hpp"
#include "tests/admin/test_service.hpp"

namespace redoubt::admin {
namespace {

using net::Status;
using testing::HasSubstr;
using wire::Farewell;

struct Administration : testing::Test, TestNetwork, TestService {
  using TestService::post;

  Administration() : TestService(static_cast<TestNetwork&>(*this)) {}
};

TEST_F(Administration, NoRouteAnswersWithoutTheToken) {
  std::vector<std::string> names{"", "unknown", "../index.html"};
  for (const Command& command : all_commands()) names.emplace_back(command.name);
  const std::string right = kToken;
  for (const std::string& name : names) {
    for (const char* method : {"GET", "POST", "OPTIONS", "DELETE"}) {
      for (const std::string& offer :
           std::vector<std::string>{"", "Bearer", right, "Basic " + right, "Bearer " + right + "0",
                                    "Bearer " + right.substr(1)}) {
        net::Request asked = request(method, name, "token=" + right);
        asked.authorization = offer;
        ASSERT_EQ(send(asked).status, Status::unauthorized) << method << name << offer;
      }
    }
  }
  EXPECT_EQ(drains, 0);
  EXPECT_EQ(get("audit"), SortedJson::array());
}

TEST_F(Administration, EveryRouteAnswersWithTheTokenAndItsOwnMethod) {
  for (const Command& command : all_commands()) {
    const std::string name(command.name);
    const bool needs_arguments = command.is_action && name != "drain";
    EXPECT_EQ(send(request(command.method(), name)).status,
              needs_arguments ? Status::bad_request : Status::ok);
    EXPECT_EQ(send(request(command.is_action ? "GET" : "POST", name)).allow, command.method());
  }
  EXPECT_EQ(post("drain", ""), "The server was draining already.");
  EXPECT_EQ(drains, 1);
  EXPECT_EQ(get("status")["draining"], true);
  EXPECT_FALSE(routes({.path = "/administer"}, nullptr));
}

TEST_F(Administration, AServerWithoutATokenRefusesAnEmptyOne) {
  restart(std::nullopt);
  net::Request asked = request("GET", "status");
  asked.authorization = "Bearer ";
  EXPECT_THAT(send(asked).body, HasSubstr("start it with --data-dir or REDOUBT_ADMIN_TOKEN"));
}

TEST_F(Administration, OtherSitesAreRefusedEvenWithTheToken) {
  const auto status_from = [&](const char* host, const char* origin) {
    net::Request asked = request("GET", "status");
    asked.host = host;
    asked.origin = origin;
    return send(asked).status;
  };
  for (const char* host : {"127.0.0.1", "LocalHost:9", "[::1]:7778", "[::1]", "192.0.2.7:7778"})
    EXPECT_EQ(status_from(host, ""), Status::ok) << host;
  for (const char* host : {"", "site.example", "127.0.0.1.example:7778", "localhost.example"})
    EXPECT_EQ(status_from(host, ""), Status::forbidden) << host;
  EXPECT_EQ(status_from("localhost:7778", "http://localhost:7778"), Status::ok);
  EXPECT_EQ(status_from("localhost:8443", "https://localhost:8443"), Status::ok);
  for (const char* origin : {"null", "http://localhost:7777", "http://site.example"})
    EXPECT_EQ(status_from("localhost:7778", origin), Status::forbidden) << origin;
}

TEST_F(Administration, BadArgumentsAreNamedAndChangeNothing) {
  const auto ada = enter(*add_room("m"), {.name = "Ada", .network = "192.0.2.7"});
  const std::vector<std::array<std::string, 3>> cases{
      {"kick", "[", "not a JSON object"},
      {"kick", R"({"match":"m"})", "player: this argument is missing"},
      {"kick", R"({"match":"m","player":1,"reson":"x"})", "reason"},
      {"kick", R"({"match":"m","player":1,"undo":"maybe"})", "neither true nor false"},
      {"kick", R"({"match":"m","player":"Ada"})", "has no player \"Ada\""},
      {"end", R"({"match":["m"]})", "a single value"},
      {"end", R"({"match":"n"})", "there is no match \"n\""},
      {"announce", R"({"text":"a\nb"})", "control character"},
      {"announce", R"({"text":" "})", "empty"},
      {"announce", SortedJson{{"text", std::string(201, 'x')}}.dump(), "longer than 200"},
      {"trace", R"({"match":"m","ticks":901})", "from 1 to 900"},
      {"ban", R"({"match":"m"})", "name either"},
      {"ban", R"({"match":"m","player":1,"account":"41"})", "name either"},
      {"ban", R"({"match":"m","player":1,"duration":"soon"})", "is not a duration"},
      {"ban", R"({"match":"m","player":1,"duration":"0s"})", "from 1s to 3650d"},
      {"ban", R"({"network":"0.0.0.0/0"})", "not from 8 to 32"},
      {"unban", R"({"id":1})", "ban 1 is not in force"},
  };
  for (const auto& [name, body, complaint] : cases)
    EXPECT_THAT(post(name, body), HasSubstr(complaint));
  EXPECT_EQ(ada->farewell, std::nullopt);
  EXPECT_EQ(get("bans"), SortedJson::array());
  EXPECT_EQ(get("audit"), SortedJson::array());
}

TEST_F(Administration, MatchesAreRankedByCostAndPlayersShowTheirRoundTrips) {
  add_room("light")->report({.cost_ms = 0.25F});
  const auto heavy = add_room("heavy");
  heavy->report({.cost_ms = 9});
  enter(*heavy, {.name = "Sam", .spectator = true});
  enter(*heavy, {.name = "Ada", .network = "192.0.2.7", .account = "41"});

  EXPECT_EQ(get("matches")[0]["id"], "heavy");
  EXPECT_EQ(get("matches")[1]["tick_ms"], 0.25);
  EXPECT_EQ(get("players", "match=light"), SortedJson::array());
  EXPECT_EQ(get("players")[0],
            SortedJson::parse(R"({"match": "heavy", "player": "1", "state": "playing",
      "seat": 1, "host": true,
      "round_trip_ms": 12.5, "network": "192.0.2.7", "account": "41", "name": "Ada"})"));
  EXPECT_EQ(get("players")[1]["player"], "s1");
  EXPECT_EQ(post("undo", R"({"match":"heavy","player":"s1"})"), "a spectator has built nothing");
}

TEST_F(Administration, APlayerWhoHasLeftCanStillBeKickedAndUndone) {
  const auto room = add_room("m");
  enter(*room, {.name = "Eve"});
  room->leave(1);
  room->report_owners(std::array<match::ParticipantId, 1>{1});
  EXPECT_EQ(get("players")[0]["state"], "away");
  EXPECT_EQ(post("kick", R"({"match":"M","player":1,"undo":true})"),
            R"(Kicked "Eve" (player 1 of match m). Took down what they built.)");
  EXPECT_EQ(get("players")[0]["state"], "kicked");
  EXPECT_EQ(room->collect().retractions, std::vector<match::ParticipantId>{1});
}

TEST_F(Administration, AnActionHitsThePersonWhoWasListedThoughTheirSeatHasPassedOn) {
  const auto room = add_room("m");
  enter(*room, {.name = "Ada", .network = "192.0.2.1"});
  enter(*room, {.name = "Eve", .network = "192.0.2.7"});
  const std::string eve =
      SortedJson{{"match", "m"}, {"player", get("players")[1]["player"]}}.dump();
  post("kick", eve);
  const auto newcomer = enter(*room, {.name = "Di", .network = "192.0.2.8"});
  room->report_owners(std::array<match::ParticipantId, 1>{3});
  EXPECT_EQ(get("players")[2]["seat"], 2);

  EXPECT_THAT(post("kick", eve), HasSubstr("was kicked already"));
  EXPECT_EQ(post("undo", eve), "nothing that they built is standing");
  EXPECT_THAT(post("ban", eve), HasSubstr(R"("Eve" (player 2 of match m) by network 192.0.2.7)"));
  EXPECT_EQ(newcomer->farewell, std::nullopt);
  EXPECT_TRUE(room->collect().retractions.empty());
}

TEST_F(Administration, AKickFollowsItsTargetIntoTheRematch) {
  const auto room = add_room("m");
  enter(*room, {.name = "Ada", .network = "192.0.2.1"});
  enter(*room, {.name = "Eve", .network = "192.0.2.7", .client_key = "eve's"});
  enter(*room, {.name = "Sam", .spectator = true, .network = "192.0.2.8", .account = "41"});
  const auto rematch =
      std::make_shared<match::Room>(match::MatchConfig{.id = "r"}, room->name_rematch("r"));
  rematch->report_removal(/*saved=*/true);
  lobby.adopt("r", rematch);
  const auto eve = enter(*rematch, {.network = "192.0.2.7", .client_key = "eve's"});
  const auto sam = enter(*rematch, {.network = "192.0.2.8", .account = "41"});

  post("kick", R"({"match":"m","player":2})");
  EXPECT_EQ(eve->farewell, Farewell::Kicked);
  EXPECT_EQ(sam->farewell, std::nullopt);
  post("kick", R"({"match":"m","player":"s3"})");
  EXPECT_EQ(sam->farewell, Farewell::Kicked);
}

TEST_F(Administration, ABanThatWouldNotDoWhatWasMeantIsRefused) {
  for (const char* duration : {"7", "1h30", "7 7d"}) {
    EXPECT_THAT(post("ban", SortedJson{{"network", "192.0.2.7"}, {"duration", duration}}.dump()),
                HasSubstr("no unit"));
  }
  takes_tickets = false;
  restart();
  EXPECT_THAT(post("ban", R"({"account":"Eve"})"), HasSubstr("nobody has an account"));
  EXPECT_EQ(get("bans"), SortedJson::array());
}

TEST_F(Administration, ABanFollowsNetworkAndAccountIntoEveryMatch) {
  const auto first = add_room("a");
  const auto second = add_room("b");
  const auto eve = enter(*first, {.name = "Eve", .network = "192.0.2.7", .account = "41"});
  const auto ada = enter(*first, {.name = "Ada", .network = "192.0.2.8"});
  const auto by_account = enter(*second, {.network = "198.51.100.1", .account = "41"});
  const auto by_network = enter(*second, {.spectator = true, .network = "192.0.2.7"});

  EXPECT_THAT(post("ban", R"({"match":"a","player":"1","reason":"walls"})"),
              HasSubstr(R"(Dismissed: 3 ("Eve", "Player 1", "Spectator").)"));
  for (const auto& line : {eve, by_account, by_network})
    EXPECT_EQ(line->farewell, Farewell::Banned);
  EXPECT_EQ(eve->why, "You are banned from this server: walls");
  EXPECT_EQ(ada->farewell, std::nullopt);
  restart();
  EXPECT_EQ(service->banned("192.0.2.7", ""), eve->why);
  EXPECT_EQ(service->banned("203.0.113.1", "41"), eve->why);
  EXPECT_EQ(service->banned("192.0.2.8", ""), std::nullopt);
}

TEST_F(Administration, EveryActionIsAudited) {
  const auto room = add_room("m");
  enter(*room, {.name = "Eve", .network = "192.0.2.7"});
  room->report_owners(std::array<match::ParticipantId, 1>{1});
  const std::string player = R"({"match":"m","player":1})";
  const std::vector<std::pair<std::string, std::string>> actions{{"announce", R"({"text":"Hi"})"},
                                                                 {"undo", player},
                                                                 {"kick", player},
                                                                 {"ban", player},
                                                                 {"unban", R"({"id":1})"},
                                                                 {"trace", R"({"match":"m"})"},
                                                                 {"end", R"({"match":"m"})"},
                                                                 {"drain", ""},
                                                                 {"unrank", R"({"entry":"m"})"}};
  service->database().write(
      {{"INSERT INTO daily_challenges VALUES (1, '', '')"},
       {"INSERT INTO daily_entries VALUES (1, '', 'm', '[]', 0, 0, 0, 0, 0, 0, 0)"}});
  ASSERT_EQ(actions.size(), std::ranges::count_if(all_commands(), &Command::is_action));
  for (const auto& [name, body] : actions) start(request("POST", name, body));

  restart();
  const SortedJson log = get("audit");
  ASSERT_EQ(log.size(), actions.size());
  for (std::size_t i = 0; i < actions.size(); ++i)
    EXPECT_EQ(log[actions.size() - 1 - i]["action"], actions[i].first);
  EXPECT_EQ(get("audit", "limit=1&before=2"), SortedJson::parse(R"([{"id": 1,
      "time": "2001-09-09T01:46:40Z", "peer": "127.0.0.1:5", "action": "announce",
      "summary": "Announced \"Hi\" in every match."}])"));
}

TEST_F(Administration, ATraceSumsUpItsStagesOrSaysThatNothingTicked) {
  using std::chrono::milliseconds;
  const auto room = add_room("m");
  std::list<match::Tracer> tracers;
  auto traced = start(request("POST", "trace", R"({"match":"m","ticks":2})"));
  auto idle = start(request("POST", "trace", R"({"match":"m"})"));
  std::ignore = room->poll_activity({}, tracers);
  for (const int ms : {1, 3}) {
    std::ignore = tracers.front().take(
        {.wall = milliseconds(5),
         .stages = {{"ai"}, {"physics", milliseconds(ms), milliseconds(4), {}, {{}}}}});
  }
  tracers.clear();

  const SortedJson trace = SortedJson::parse(traced.get().body);
  EXPECT_EQ(trace["traceEvents"].size(), 2);
  EXPECT_EQ(trace["summary"]["stages"][0]["mean_ms"], 5);
  EXPECT_EQ(trace["summary"]["stages"][1], SortedJson::parse(R"({"stage": "physics", "mean_ms": 2,
      "p50_ms": 3, "p99_ms": 3, "max_ms": 3, "work_ms": 4})"));
  EXPECT_EQ(idle.get().status, Status::conflict);
}

TEST_F(Administration, ABanIsSavedOnlyIfEveryMatchThatItChangedIs) {
  const std::array rooms{add_room("one", false), add_room("two", false)};
  for (const auto& room : rooms) enter(*room, {.name = "Eve", .account = "41"});
  std::future<net::Response> answer = start(request("POST", "ban", R"({"account":"41"})"));
  rooms[0]->collect().save_requests.at(0)(true);
  EXPECT_EQ(get("audit").size(), 1);
  EXPECT_EQ(answer.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  rooms[1]->collect().save_requests.at(0)(false);
  EXPECT_EQ(SortedJson::parse(answer.get().body)["saved"], false);
}

}  // namespace
}  // namespace redoubt::admin
