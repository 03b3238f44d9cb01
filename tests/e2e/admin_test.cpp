// `redoubt admin` against a real server with real players, over restarts.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loadtest/bots/defense/build_sites.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/support/program.hpp"

namespace redoubt::e2e {
namespace {

using app::Ending;
using app::Json;
using testing::ContainsRegex;
using testing::HasSubstr;
using wire::Farewell;

struct Admin : testing::Test {
  Admin() { start(); }

  void start() { server.emplace(Words{"--data-dir", folder.path("data"), "--drain-seconds", "0"}); }
  void crash_and_restart() {
    server->process().signal(Signal::kill);
    ASSERT_TRUE(server->status());
    start();
  }

  [[nodiscard]] Ending run(Words words) const {
    words.insert(words.begin(),
                 {"admin", "--url", "http://127.0.0.1:" + std::to_string(server->ops_port)});
    words.insert(words.end(), {"--data-dir", folder.path("data")});
    return app::run("redoubt", words);
  }
  [[nodiscard]] Json list(const std::string& name) const {
    return app::json_of(run({name, "--json"})).at(name);
  }
  void act(const Words& words) const {
    const Ending ending = run(words);
    EXPECT_EQ(ending.status, 0);
    EXPECT_EQ(ending.log, "");
  }

  ScratchFolder folder;
  std::optional<TestServer> server;
};

TEST_F(Admin, ABannedPlayerStaysOutAfterACrashAndUnderAnotherName) {
  const std::string match = server->open_match();
  TestClient eve(server->play_port);
  ASSERT_TRUE(eve.join(match, "Eve"));
  act({"ban", match, "1", "--reason", "walling'); DROP TABLE bans; --"});
  EXPECT_EQ(eve.farewell(), Farewell::Banned);

  crash_and_restart();
  TestClient renamed(server->play_port);
  EXPECT_FALSE(renamed.join("", "Someone new"));
  EXPECT_EQ(renamed.farewell(), Farewell::Banned);
  EXPECT_EQ(renamed.goodbye_text, eve.goodbye_text);
  EXPECT_THAT(renamed.goodbye_text, HasSubstr("walling'); DROP TABLE bans; --"));
  EXPECT_EQ(request(server->play_port, "POST /api/matches").status, 403);
  EXPECT_THAT(run({"bans"}).output, ContainsRegex("1 +127.0.0.1/32 .* Eve +walling"));

  act({"unban", "1"});
  TestClient forgiven(server->play_port);
  EXPECT_TRUE(forgiven.join(server->open_match(), "Eve"));
}

TEST_F(Admin, ABannedAccountCannotReturnToTheSeatThatItLeft) {
  const std::string match = server->open_match();
  const std::string secret(32, 's');
  server.emplace(Words{"--data-dir", folder.path("data"), "--ticket-secret", secret});
  ASSERT_TRUE(eventually([&] { return !list("matches").empty(); }));
  const std::string output =
      app::run("redoubt", {"ticket", "41", "--ticket-secret", secret}).output;
  std::optional<TestClient> eve(server->play_port);
  ASSERT_TRUE(eve->join(match, "Eve", false, {.ticket = output.substr(0, output.find('\n'))}));
  const std::string token = eve->token();
  eve.reset();
  ASSERT_TRUE(eventually([&] { return server->metric("redoubt_clients") == 0; }));

  act({"ban", "--account", "41"});
  eve.emplace(server->play_port);
  EXPECT_FALSE(eve->join(match, "", false, {token}));
  EXPECT_EQ(eve->farewell(), Farewell::Banned);
}

TEST_F(Admin, AGrieferIsUndoneAndKickedAndTheMatchEndsInTheResults) {
  const std::string match = server->open_match();
  TestClient ada(server->play_port);
  TestClient eve(server->play_port);
  ASSERT_TRUE(ada.join(match, "Ada") && eve.join(match, "Ève <b>"));
  Random random(1);
  const Cell cell =
      loadtest::defense::find_build_sites(*eve.world.welcome()->map(), random).at(0).cell;
  const EntityId tower = eve.command(client::build_message(1, 0, cell)).structure;
  ASSERT_TRUE(eventually([&] { return ada.world.structures().contains(tower); }));
  ASSERT_EQ(ada.command(client::start_message(1)).refusal, wire::Refusal::Accepted);
  EXPECT_TRUE(eventually([&] { return list("players").at(1)["round_trip_ms"].is_number(); }));
  EXPECT_THAT(run({"players", match}).output, ContainsRegex(" 2 +playing .* Ève <b>\n"));

  act({"undo", match, "2"});
  EXPECT_TRUE(eventually([&] { return !ada.world.structures().contains(tower); }));
  act({"kick", match, "2", "--reason", "griefing"});
  EXPECT_EQ(eve.farewell(), Farewell::Kicked);
  EXPECT_THAT(eve.goodbye_text, HasSubstr("griefing"));
  act({"announce", "Back in five"});
  EXPECT_TRUE(eventually([&] { return std::ranges::count(ada.notices, "Back in five") == 1; }));
  act({"end", match});
  EXPECT_EQ(ada.farewell(), Farewell::MatchClosed);

  ASSERT_TRUE(eventually([&] { return !list("results").empty(); }));
  crash_and_restart();
  EXPECT_THAT(run({"results"}).output,
              ContainsRegex(match + " .* stopped .* Ada, Ève <b> .left.\n"));
  EXPECT_EQ(list("results").at(0)["players"].at(1)["built"], 1);
  EXPECT_EQ(list("audit").size(), 4);
}

TEST_F(Admin, NoOutputHasTheInvisibleCharactersOfAName) {
  // A name keeps these two, which emoji need.
  const std::string name = "Eve\u200D\uFE0F";
  const std::string match = server->open_match();
  TestClient eve(server->play_port);
  ASSERT_TRUE(eve.join(match, name));
  ASSERT_EQ(eve.command(client::start_message(1)).refusal, wire::Refusal::Accepted);
  const std::string replay = folder.path("data/replays/" + match + ".rdr");
  const auto describe = [](const Words& words) { return app::run("redoubt", words).output; };
  ASSERT_TRUE(eventually([&] { return contains(describe({"replay", "info", replay}), "Eve"); }));
  EXPECT_EQ(list("players").at(0)["name"], name);

  for (const std::string& output :
       {run({"players"}).output, run({"players", "--json"}).output, run({"ban", match, "1"}).output,
        run({"bans"}).output, run({"audit"}).output, describe({"replay", "info", replay}),
        describe({"replay", "info", replay, "--json"}), server->log()}) {
    EXPECT_THAT(output, HasSubstr(R"(Eve\u200d\ufe0f)"));
    EXPECT_FALSE(contains(output, "\u200D") || contains(output, "\uFE0F")) << output;
  }
}

TEST_F(Admin, ARunningMatchIsRankedAndTraced) {
  const std::string idle = server->open_match();
  const std::string match = server->open_match();
  TestClient ada(server->play_port);
  ASSERT_TRUE(ada.join(match, "Ada"));
  const Ending traced = run({"trace", match, "--ticks", "5", "--out", folder.path("trace.json")});
  EXPECT_THAT(traced.output, ContainsRegex("^5 ticks\nstage +mean_ms "));
  EXPECT_THAT(traced.output, HasSubstr("\nphysics "));
  const Json trace = Json::parse(folder.read("trace.json"));
  EXPECT_EQ(trace["traceEvents"].back()["args"]["tick"], 4);
  EXPECT_EQ(list("matches").at(0)["id"], match);
  EXPECT_THAT(run({"trace", idle}).log, HasSubstr("paused, empty or over"));
}

TEST_F(Admin, DrainStopsTheServer) {
  EXPECT_THAT(run({"status"}).output, HasSubstr("draining: no\nrecords_on_disk: yes\n"));
  act({"drain"});
  EXPECT_EQ(server->status(), 0);
  start();
  EXPECT_EQ(list("audit").at(0)["action"], "drain");
}

TEST_F(Admin, OnlyTheOpsListenerHasItAndOnlyThePageIsOpen) {
  const std::string token = folder.read("data/admin.token").substr(0, 32);
  const std::string header = "Authorization: Bearer " + token + "\r\n";
  const auto status = [&](std::uint16_t port, const char* line, const std::string& headers) {
    return request(port, line, "", headers).status;
  };
  EXPECT_EQ(status(server->ops_port, "GET /admin/api/players", header), 200);
  EXPECT_EQ(status(server->ops_port, "GET /admin/api/players", ""), 401);
  EXPECT_EQ(status(server->ops_port, "POST /admin/api/drain", header + "Origin: null\r\n"), 403);
  for (const char* line : {"GET /admin", "GET /admin/", "GET /admin/app.js"}) {
    EXPECT_EQ(status(server->ops_port, line, ""), 200) << line;
    EXPECT_EQ(status(server->play_port, line, header), 404) << line;
  }
  EXPECT_EQ(status(server->play_port, "GET /admin/api/players", header), 404);
  EXPECT_FALSE(contains(server->log(), token));
}

TEST_F(Admin, MistakesAreExplained) {
  const auto fails = [](const Ending& ending, int status, const char* complaint) {
    EXPECT_EQ(ending.status, status);
    EXPECT_EQ(ending.output, "");
    EXPECT_THAT(ending.log, HasSubstr(complaint));
  };
  fails(run({"players", "no such&match"}), 1, "there is no match \"no such&match\"");
  fails(run({"results", "--limit", "0"}), 2, "from 1 to 1000");
  fails(run({"kick", "only-a-match"}), 2, "player is required");
  const std::string wrong = folder.write("wrong", "0123456789abcdef");
  fails(run({"status", "--token-file", wrong}), 1, "missing or wrong");
  fails(app::run("redoubt", {"admin", "--url", server->url(), "--token-file", wrong, "status"}), 1,
        "check that this is the server's ops address");
  fails(app::run("redoubt", {"admin", "--url", server->url(), "status"}), 1, "no admin token");
}

TEST(AdminStart, ADamagedDatabaseStopsTheServerAndIsKept) {
  const ScratchFolder folder;
  const std::string text(200, 'x');
  folder.write("redoubt.db", text);
  const Program server("redoubt", serve_with({"--data-dir", folder.path()}));
  EXPECT_EQ(server.status(), 1);
  EXPECT_THAT(server.log(), HasSubstr("redoubt.db: file is not a database"));
  EXPECT_EQ(folder.read("redoubt.db"), text);
}

TEST_F(Admin, AnEmptiedDatabaseStopsTheServer) {
  act({"ban", "--network", "192.0.2.7"});
  server.reset();
  folder.write("data/redoubt.db", "");
  const Program again("redoubt", serve_with({"--data-dir", folder.path("data")}));
  ASSERT_EQ(again.process().read_line(kPatience), std::nullopt);
  EXPECT_EQ(again.status(), 1);
  EXPECT_THAT(again.log(), HasSubstr("redoubt.db: the database is empty; restore it"));
}

}  // namespace
}  // namespace redoubt::e2e
