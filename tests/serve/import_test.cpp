// A real single server's data moves into a real cluster, and its replay goes on from server to
// server.
#include <gmock/gmock.h>

#include <map>

#include "shared/platform/process.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/program.hpp"

namespace redoubt::e2e {
namespace {

using app::Json;
using testing::HasSubstr;

struct Import : testing::Test {
  // The harness sets this, and it rules a database out.
  Import() { platform::set_variable("REDOUBT_EPHEMERAL", ""); }
  ~Import() override { platform::set_variable("REDOUBT_EPHEMERAL", "true"); }

  [[nodiscard]] static Words flags_for(const std::string& data_dir) {
    return {"--data-dir",
            data_dir,
            "--map",
            "tests/e2e/browser/fixtures/yard.toml",
            "--rules",
            "tests/match/fixtures/tanks.toml",
            "--trusted-proxies",
            "127.0.0.1",
            "--drain-seconds",
            "0",
            "--requests-per-second",
            "10000"};
  }
  [[nodiscard]] Words member_flags() const {
    Words flags = flags_for(scratch.path("member"));
    flags.insert(flags.end(), {"--database-url", postgres.url()});
    return flags;
  }

  [[nodiscard]] app::Ending import(const std::string& folder) const {
    return app::run("redoubt", {"admin", "import", folder, "--json", "--database-url-file",
                                scratch.write("url", postgres.url())});
  }
  static Json admin(const TestServer& server, const std::string& data_dir, Words words) {
    words.insert(words.begin(), {"admin", "--json", "--data-dir", data_dir, "--url",
                                 "http://127.0.0.1:" + std::to_string(server.ops_port)});
    return app::json_of(app::run("redoubt", words));
  }
  [[nodiscard]] static Json replay(const TestServer& server, const std::string& id) {
    return Json::parse(request(server.play_port, "GET /api/replays/" + id).body);
  }

  // Takes or returns to the seat of `token`, and plays until the replay has grown by two seconds.
  static void play(const TestServer& server, const std::string& id, std::string& token) {
    std::optional<TestClient> ada;
    ASSERT_TRUE(eventually([&] {  // it is refused while the match is being recovered
      return ada.emplace(server.play_port).join(id, "Ada", false, {token});
    })) << server.log();
    if (token.empty()) ada->command(client::start_message(1));
    token = ada->token();
    ASSERT_TRUE(ada->plays_on());
    const Tick until = ada->world.status().tick + (2 * kTicksPerSecond);
    ASSERT_TRUE(eventually([&] { return replay(server, id).value("last_tick", 0U) > until; }))
        << server.log();
  }

  [[nodiscard]] std::map<std::string, std::string> contents_of(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path(name))) {
      files[entry.path().string()] =
          entry.is_directory() ? "" : scratch.read(entry.path().string());
    }
    return files;
  }

  ScratchFolder scratch;
  TestPostgres postgres;
};

TEST_F(Import, AKilledServersMatchResumesInAClusterWithItsReplayResultsAndBans) {
  const std::string single = scratch.path("single");
  const TestServer alone(flags_for(single));
  const std::string ended = alone.open_match();
  const std::string id = alone.open_match();
  std::string token;
  play(alone, ended, token);
  admin(alone, single, {"end", ended});
  admin(alone, single, {"ban", "--network", "192.0.2.7"});
  play(alone, id, token = "");
  EXPECT_THAT(import(single).log, HasSubstr("a server is using this data folder"));
  alone.process().signal(Signal::kill);
  ASSERT_TRUE(alone.status());

  const auto before = contents_of("single");
  const Json first = app::json_of(import(single));
  for (const char* count : {"matches", "results", "bans"}) EXPECT_EQ(first[count], 1) << count;
  EXPECT_EQ(first["replays"], 2);
  EXPECT_TRUE(contents_of("single") == before);

  // Each server takes over from the last: from the folder, after a hand-over, and after a crash.
  auto server = std::make_unique<TestServer>(member_flags());
  play(*server, id, token);
  for (const Signal signal : {Signal::terminate, Signal::kill}) {
    auto next = std::make_unique<TestServer>(member_flags());
    EXPECT_EQ(replay(*next, id)["result"], "playing");
    server->process().signal(signal);
    ASSERT_TRUE(server->status());
    server = std::move(next);
    play(*server, id, token);
  }
  const Json again = app::json_of(import(single));
  for (const char* count : {"matches", "replays", "results", "bans"}) EXPECT_EQ(again[count], 0);
  EXPECT_EQ(again["already_there"], Json::parse(R"({"matches": 1, "replays": 2})"));

  EXPECT_EQ(admin(*server, scratch.path("member"), {"results"})["results"].size(), 1);
  TestClient banned(server->play_port, "192.0.2.7");
  EXPECT_FALSE(banned.join(id, "Eve"));
  EXPECT_EQ(banned.goodbye, wire::Farewell::Banned);
  EXPECT_EQ(replay(*server, ended)["result"], "unfinished");
  EXPECT_EQ(server->metric("redoubt_replay_write_errors_total"), 0);

  const std::string file = scratch.path("out.rdr");
  const Tick recorded = replay(*server, id)["last_tick"];
  ASSERT_EQ(
      app::run("redoubt", {"replay", "export", id, file, "--database-url", postgres.url()}).status,
      0);
  const Json verified = app::json_of(app::run("redoubt", {"replay", "verify", file, "--json"}));
  EXPECT_GE(verified["ticks"], recorded - kTicksPerSecond);
}

TEST_F(Import, TakesSeveralFoldersOfEarlierVersionsAndNamesWhatItSkips) {
  for (const char* name : {"a/replays/one.rdr", "b/replays/two.rdr"}) {
    std::filesystem::copy("tests/replay/fixtures/replay_v1.rdr", scratch.write(name, ""),
                          std::filesystem::copy_options::overwrite_existing);
  }
  const std::string junk = scratch.write("b/replays/junk.rdr", "a shopping list");
  EXPECT_EQ(app::json_of(import(scratch.path("a")))["replays"], 1);

  const std::string config =
      scratch.write("c.toml", "version = 1\ndatabase_url = \"" + postgres.url() + "\"\n");
  const app::Ending partial =
      app::run("redoubt", {"admin", "import", scratch.path("b"), "--config", config});
  EXPECT_EQ(partial.status, 1);
  EXPECT_THAT(partial.output, HasSubstr("replays:       1 imported"));
  EXPECT_THAT(partial.output, HasSubstr(junk + ": this is not a Redoubt replay"));
  EXPECT_THAT(partial.output, HasSubstr("maps/ and rules/ are content"));
}

TEST_F(Import, RefusesWhatIsNoDataFolderAndNeedsADatabase) {
  const std::string file = scratch.write("other/notes.txt", "notes");
  EXPECT_THAT(import(scratch.path("other")).log, HasSubstr("not a single server's data folder"));
  for (const std::string& path : {file, scratch.path("none")}) {
    const app::Ending refused = import(path);
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.log, HasSubstr(path + ": cannot read the folder"));
  }
  EXPECT_EQ(contents_of("other").size(), 1);
  EXPECT_THAT(app::run("redoubt", {"admin", "import", scratch.path("other")}).log,
              HasSubstr("--database-url"));
}

}  // namespace
}  // namespace redoubt::e2e
