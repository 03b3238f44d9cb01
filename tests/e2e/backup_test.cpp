// `redoubt admin backup`, unpacked by CMake's tar and served again.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>
#include <list>

#include "shared/platform/os_differences.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/support/program.hpp"
#include "tests/support/wine.hpp"

namespace redoubt::e2e {
namespace {

namespace fs = std::filesystem;
using app::Ending;
using testing::HasSubstr;

Words serving(const std::string& data_dir) {
  return {"--data-dir", data_dir, "--allow-load-test", "--map",
          "tests/e2e/browser/fixtures/yard.toml"};
}

Ending admin(const TestServer& server, const std::string& data_dir, Words words) {
  words.insert(words.begin(), {"admin", "--data-dir", data_dir, "--url",
                               "http://127.0.0.1:" + std::to_string(server.ops_port)});
  return app::run("redoubt", words);
}

struct Backup : testing::Test {
  void SetUp() override {
    if (is_under_wine()) GTEST_SKIP() << "the build's CMake is not a Windows program";
  }

  [[nodiscard]] Ending back_up(const std::string& file) const {
    return app::run("redoubt", {"admin", "backup", file, "--data-dir", data});
  }

  static void unpack(const std::string& file, const ScratchFolder& into) {
    const auto cmake = platform::ChildProcess::start(
        {REDOUBT_CMAKE, {"-E", "chdir", into.path(), REDOUBT_CMAKE, "-E", "tar", "xf", file}, {}});
    EXPECT_EQ(cmake.value()->wait(kPatience), 0);
  }

  ScratchFolder folder;
  std::string data = folder.path("data");
  std::optional<TestServer> server{serving(data)};
};

// A player who builds a tower and sells it, over and over.
struct Builder {
  explicit Builder(const TestServer& server)
      : match(server.open_match(R"({"enemies":30})")), client(server.play_port) {
    EXPECT_TRUE(client.join(match, "Ada"));
  }

  void play() {
    const client::Bytes message = tower == kNoEntity
                                      ? client::build_message(client.next(), 0, {5, 5})
                                      : client::sell_message(client.next(), tower);
    TestClient::Answer answer;
    for (int tries = 0; tries < 400 && !answer.durable; ++tries) answer = client.command(message);
    EXPECT_EQ(answer.refusal, wire::Refusal::Accepted);
    tower = tower == kNoEntity ? answer.structure : kNoEntity;
  }

  std::string match;
  TestClient client;
  EntityId tower = kNoEntity;
};

TEST_F(Backup, EachOneOfABusyServerRestoresAllThatWasAcknowledgedBeforeIt) {
  constexpr std::size_t kBackups = 12;
  std::list<Builder> builders;
  for (int i = 0; i < 3; ++i) builders.emplace_back(*server);
  const auto file_of = [&](std::size_t number) { return folder.path(std::to_string(number)); };
  std::vector<std::uint32_t> acknowledged;  // of each builder, by backup
  for (std::size_t number = 0; number < kBackups; ++number) {
    ASSERT_EQ(
        admin(*server, data, {"ban", "--network", "192.0.2." + std::to_string(number)}).status, 0);
    const std::string passing = server->open_match();
    acknowledged.push_back(builders.front().client.sequence);
    auto ended = std::async([&] { return admin(*server, data, {"end", passing}); });
    auto backup = std::async([&] { return back_up(file_of(number)); });
    for (bool is_done = false; !is_done;) {
      for (Builder& builder : builders) builder.play();
      is_done = backup.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    const Ending ending = backup.get();
    ASSERT_EQ(ending.status, 0) << ending.log;
    EXPECT_EQ(ended.get().status, 0);
  }

  for (std::size_t number = 0; number < kBackups; ++number) {
    const ScratchFolder restored;
    unpack(file_of(number), restored);
    const auto stored = std::ranges::count_if(fs::directory_iterator(restored.path("matches")),
                                              [](const auto& one) { return one.is_directory(); });
    const TestServer again(serving(restored.path()));
    ASSERT_TRUE(eventually([&] {
      return again.metric(R"(redoubt_recoveries_total{outcome="exact"})") == double(stored);
    })) << again.log();
    for (const Builder& builder : builders) {
      std::optional<TestClient> ada;
      ASSERT_TRUE(eventually([&] {
        return ada.emplace(again.play_port)
            .join(builder.match, "", false, {builder.client.token()});
      }));
      EXPECT_GE(ada->world.welcome()->last_sequence(), acknowledged[number]);
    }
    EXPECT_EQ(app::json_of(admin(again, restored.path(), {"bans", "--json"})).at("bans").size(),
              number + 1);
    EXPECT_EQ(restored.read("admin.token"), folder.read("data/admin.token"));
  }
}

TEST_F(Backup, OfAStoppedServerIsPrivateAndHasTheHostsFilesButNoCachesOrDrafts) {
  server.reset();
  const Words kept{"maps/" + std::string(120, 'm') + "/height.png", "rules/mine.toml",
                   "modes/mine.rdm", "replays/abc.rdr", "set-aside/abc/origin"};
  const Words left_out{"lock", "textures/a.dds", "maps/a.part", "matches/ended.part/0.journal"};
  for (const Words& names : {kept, left_out}) {
    for (const std::string& name : names) folder.write("data/" + name, name);
  }
  const std::string file = folder.write("backup.tar", "an older one");
  EXPECT_THAT(back_up(file).output, HasSubstr("0 matches, 8 files"));
  EXPECT_FALSE(platform::others_can_read(file));

  const ScratchFolder restored;
  unpack(file, restored);
  for (const std::string& name : kept) EXPECT_EQ(restored.read(name), name);
  for (const std::string& name : left_out) EXPECT_FALSE(fs::exists(restored.path(name))) << name;
  EXPECT_FALSE(platform::others_can_read(restored.path("redoubt.db")));
}

TEST_F(Backup, ThatFailsSaysWhyAndLeavesTheLastOneWhole) {
  server.reset();
  EXPECT_THAT(back_up(folder.path()).log, HasSubstr("this is not a plain file"));
  EXPECT_THAT(back_up(folder.path("data/redoubt.db")).log, HasSubstr("the server's own files"));
  EXPECT_THAT(back_up(folder.path("nowhere/a.tar")).log, HasSubstr("cannot open the file"));

  const std::string file = folder.write("out/backup.tar", "an older one");
  folder.write("data/redoubt.db", "");
  EXPECT_THAT(back_up(file).log, HasSubstr("the database is empty"));
  fs::remove(folder.path("data/redoubt.db"));
  const Ending ending = back_up(file);
  EXPECT_EQ(ending.status, 1);
  EXPECT_THAT(ending.log, HasSubstr("there is no redoubt.db here"));
  EXPECT_EQ(folder.read("out/backup.tar"), "an older one");
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder.path("out"))), 1);
}

}  // namespace
}  // namespace redoubt::e2e
