// Scripted modes on a real server.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "shared/core/text.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/support/modding_doc.hpp"

namespace redoubt::e2e {
namespace {

using testing::HasSubstr;

struct Modding : testing::Test {
  void serve() {
    server.emplace(Words{"--data-dir", folder.path("data"), "--requests-per-second", "10000",
                         "--drain-seconds", "0"});
  }

  void add_mode(const std::string& name, const std::string& lua) const {
    folder.write("data/rules/" + name + ".lua", lua);
    folder.write("data/rules/" + name + ".toml",
                 "version = 1\nkinds_from = 'classic'\ngoal = 'script'\nstarting_credits = 1\n"
                 "script = '" +
                     name + ".lua'");
  }

  static bool offers(const TestServer& on, const std::string& rules) {
    return eventually([&] {
      return contains(request(on.play_port, "GET /api/catalog").body, '"' + rules + '"');
    });
  }

  // Returns the match's id.
  std::string start(TestClient& player, const std::string& rules) const {
    const std::string id = server->open_match(nlohmann::json{{"rules", rules}}.dump());
    EXPECT_TRUE(player.join(id, "Ada"));
    EXPECT_EQ(player.command(client::start_message(player.next())).refusal,
              wire::Refusal::Accepted);
    return id;
  }

  static TestClient::Answer choose(TestClient& player, std::uint8_t option) {
    EXPECT_TRUE(eventually([&] { return !player.world.mode().choices.empty(); }));
    return player.command(
        client::choose_message(player.next(), player.world.mode().choices.at(0).id, option));
  }

  // The manual's commands, but for `serve`, with their files in this test's folder.
  void run_commands(const std::string& lines) const {
    for (LineReader reader(lines); const auto line = reader.next();) {
      std::string_view rest = line->text.substr(0, line->text.find('>'));
      ASSERT_EQ(take_word(rest), "redoubt");
      Words words;
      for (std::string_view word; !(word = take_word(rest)).empty();)
        words.push_back(word.starts_with("data") ? folder.path(word) : std::string(word));
      if (words[0] == "serve") continue;
      if (words[0] == "mode") words.insert(words.end(), {"-o", folder.path("bounty.rdm")});
      const Program program("redoubt", words);
      while (program.process().read_line(kPatience)) {
      }
      EXPECT_EQ(program.status(), 0) << line->text << "\n" << program.log();
    }
  }

  ScratchFolder folder;
  std::optional<TestServer> server;
};

TEST_F(Modding, TheManualGoesFromAnEmptyFolderToAModeThatIsPlayedAndShared) {
  const ModdingDoc doc;
  serve();
  for (const auto& [path, text] : doc.files) folder.write(path, text);
  ASSERT_TRUE(offers(*server, "bounty"));
  TestClient ada(server->play_port);
  start(ada, "bounty");
  EXPECT_EQ(choose(ada, 1).refusal, wire::Refusal::Accepted);
  EXPECT_TRUE(eventually([&] { return ada.world.status().scores.at(0).credits() == 600 + 300; }));

  run_commands(doc.commands);
  const ScratchFolder friends_folder;
  const TestServer friends_server({"--data-dir", friends_folder.path()});
  friends_folder.write("modes/bounty.rdm", folder.read("bounty.rdm"));
  EXPECT_TRUE(offers(friends_server, "bounty"));
}

TEST_F(Modding, AScriptedMatchSurvivesAKillAndAnEditAndVerifies) {
  add_mode("tally", R"(
    storage.sum = 0
    local function ask() game.offer{ options = { { title = "1" }, { title = "2" } }, timeout_s = 3600 } end
    script.on_start(ask)
    script.on_choice(function(choice)
      storage.sum = storage.sum * 10 + choice.option
      game.spawn{ kind = "soldier", count = math.random(5) }
      if storage.sum < 10 then return ask() end
      game.announce("<b>{player}</b>")
      game.finish{ won = true, text = tostring(storage.sum) }
    end))");
  serve();
  TestClient before(server->play_port);
  const std::string id = start(before, "tally");
  choose(before, 1);
  ASSERT_TRUE(eventually([&] {  // a busy disk may need to be asked more than once
    before.answers.clear();
    return before.command(client::choose_message(before.sequence, 1, 1)).durable;
  }));
  server->process().signal(Signal::kill);
  ASSERT_TRUE(server->status());
  add_mode("tally", "script.on_choice(function() error('the new script') end)");

  serve();
  std::optional<TestClient> after;
  ASSERT_TRUE(eventually(
      [&] { return after.emplace(server->play_port).join(id, "Ada", false, {before.token()}); }));
  after->sequence = before.sequence;
  choose(*after, 0);
  ASSERT_TRUE(eventually([&] { return after->world.status().phase == wire::Phase::Won; }));
  EXPECT_EQ(after->world.mode().ending, "21");
  EXPECT_THAT(after->notices, testing::Contains(HasSubstr("<b>{player}</b>")));
  EXPECT_EQ(server->metric(R"(redoubt_recoveries_total{outcome="exact"})"), 1);

  server->process().signal(Signal::terminate);
  ASSERT_TRUE(server->status());
  const Program verify("redoubt", {"replay", "verify", folder.path("data/replays/" + id + ".rdr")});
  EXPECT_EQ(verify.status(), 0) << verify.log();
}

TEST_F(Modding, ARunawayScriptEndsOnlyItsOwnMatchAndFailsItsChecks) {
  const std::map<std::string, std::string> runaways{
      {"loop", "while true do pcall(function() while true do end end) end"},
      {"hog", "local s, t = ('x'):rep(4000), {} while true do t[#t + 1] = s .. #t end"},
      {"pattern", "string.find(('a'):rep(99), ('a*'):rep(30) .. 'b')"}};
  for (const auto& [name, code] : runaways)
    add_mode(name, "script.on_start(function()\n" + code + "\nend)");
  serve();
  TestClient neighbour(server->play_port);
  start(neighbour, "brood");

  for (const auto& [name, code] : runaways) {
    TestClient player(server->play_port);
    const std::string id = start(player, name);
    ASSERT_TRUE(eventually([&] { return player.world.mode().failed; })) << name;
    EXPECT_THAT(player.world.mode().ending, testing::StartsWith(name + ".lua:2: "));
    EXPECT_TRUE(eventually([&] { return contains(server->log(), id + ": ended: stopped"); }));

    const std::string rules = folder.path("data/rules/" + name + ".toml");
    for (const Words& command : {Words{"rules", "check", rules}, {"simulate", "--rules", rules}}) {
      const Program program("redoubt", command);
      EXPECT_EQ(program.status(), 1);
      EXPECT_THAT(program.log(), HasSubstr(name + ".lua:2: "));
    }
  }
  EXPECT_TRUE(neighbour.plays_on());
  EXPECT_EQ(neighbour.world.status().phase, wire::Phase::Running);
}

}  // namespace
}  // namespace redoubt::e2e
