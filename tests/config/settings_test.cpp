#include "server/config/settings.hpp"

#include <gtest/gtest.h>

#include "tests/support/scratch_folder.hpp"

namespace redoubt::config {
namespace {

constexpr const char* kVersion1 = "tests/config/fixtures/config_v1.toml";

Result<Settings> resolve(const Flags& flags, const Flags& variables = {}) {
  return resolve_settings(flags, variables);
}

TEST(Settings, DefaultToLoopbackWithNoLoadTests) {
  const Settings settings = resolve({}).value();
  EXPECT_EQ(settings.listen.text(), "127.0.0.1:7777");
  EXPECT_EQ(settings.ops_listen.text(), "127.0.0.1:7778");
  EXPECT_EQ(settings.schedule.name, "fork-join");
  EXPECT_EQ(settings.max_matches, 1024);
  EXPECT_FALSE(settings.allow_load_test);
}

TEST(Settings, ReadAVersion1FileWithPathsRelativeToIt) {
  const Settings settings = resolve({{"config", kVersion1}}).value();
  EXPECT_EQ(settings.listen.port, 8001);
  EXPECT_EQ(settings.ops_listen.host, "::1");
  EXPECT_EQ(settings.public_url, "https://play.example.org/");
  EXPECT_EQ(settings.data_dir, "tests/config/fixtures/data");
  EXPECT_EQ(settings.map, "tests/config/fixtures/maps/ford.toml");
  EXPECT_EQ(settings.rules, "classic");
  EXPECT_EQ(settings.threads, 3);
  EXPECT_EQ(settings.schedule.name, "serial");
  EXPECT_EQ(settings.max_matches, 10);
  EXPECT_EQ(settings.max_clients, 20);
  EXPECT_TRUE(settings.allow_load_test);
  EXPECT_EQ(settings.log_level, "warning");
}

TEST(Settings, FlagsWinOverVariablesWhichWinOverTheFile) {
  const Settings settings = resolve({{"threads", "5"}}, {{"REDOUBT_CONFIG", kVersion1},
                                                         {"REDOUBT_THREADS", "4"},
                                                         {"REDOUBT_MAX_MATCHES", "11"},
                                                         {"REDOUBT_ALLOW_LOAD_TEST", "False"}})
                                .value();
  EXPECT_EQ(settings.threads, 5);
  EXPECT_EQ(settings.max_matches, 11);
  EXPECT_FALSE(settings.allow_load_test);
  EXPECT_EQ(settings.max_clients, 20);
}

TEST(Settings, ABadValueIsReportedWhereItWasWritten) {
  EXPECT_EQ(resolve({}, {{"REDOUBT_THREADS", "0"}}).error().place, "REDOUBT_THREADS");
  EXPECT_EQ(resolve({{"public_url", "example.org"}}).error().place, "--public-url");
  const ScratchFolder folder;
  for (const std::string line :
       {"listen = \"7777\"", "lisen = \"127.0.0.1:1\"", "threads = \"2\"", "schedule = \"fast\""}) {
    const std::string path = folder.write("bad.toml", "version = 1\n" + line + "\n");
    EXPECT_EQ(resolve({{"config", path}}).error().place, path + ":2") << line;
  }
  EXPECT_EQ(
      resolve({{"config", folder.write("none.toml", "version = 1\nthreads = 0")}}).error().cause,
      "threads must be a whole number from 1 to 256, not 0");
  EXPECT_FALSE(resolve({{"config", folder.write("newer.toml", "version = 2\n")}}));
}

TEST(Settings, TheServiceTokenMustDifferFromEveryOtherSecret) {
  const std::string secret(32, 's');
  for (const std::string key : {"password", "ticket_secret", "load_test_token", "webhook_secret"}) {
    const Error error = resolve({{key, secret}}, {{"REDOUBT_SERVICE_TOKEN", secret}}).error();
    EXPECT_EQ(error.place, "REDOUBT_SERVICE_TOKEN");
    EXPECT_EQ(error.cause, "service_token is the same as " + key);
  }
  EXPECT_TRUE(resolve({{"password", secret}, {"service_token", secret + "2"}}));
}

TEST(Settings, TheDataFolderIsTheUsersStateFolderUnlessOneIsGiven) {
  const ScratchFolder folder;
  const std::filesystem::path base = folder.path("base");
  const auto [home, below] = platform::state_location();
  EXPECT_EQ(resolve({}, {{"XDG_STATE_HOME", base.string()}, {home, folder.path()}})->data_dir,
            (base / "redoubt").generic_string());
  EXPECT_EQ(resolve({}, {{"XDG_STATE_HOME", "relative"}, {home, base.string()}})->data_dir,
            (base / below).generic_string());
  EXPECT_EQ(resolve({{"data_dir", "mine"}}, {{home, base.string()}})->data_dir, "mine");
  EXPECT_EQ(resolve({{"ephemeral", "true"}}, {{home, base.string()}})->data_dir, "");
}

TEST(Settings, OfEphemeralAndADataFolderTheStrongerSourceWins) {
  const Settings nothing = resolve({{"ephemeral", "true"}, {"config", kVersion1}}).value();
  EXPECT_TRUE(nothing.ephemeral);
  EXPECT_EQ(nothing.data_dir, "");
  const Settings stored = resolve({{"data_dir", "mine"}}, {{"REDOUBT_EPHEMERAL", "1"}}).value();
  EXPECT_FALSE(stored.ephemeral);
  EXPECT_EQ(stored.data_dir, "mine");
  EXPECT_EQ(resolve({{"ephemeral", "false"}, {"data_dir", "mine"}})->data_dir, "mine");
  EXPECT_EQ(resolve({{"ephemeral", "true"}, {"data_dir", "mine"}}).error().message(),
            "--ephemeral: an ephemeral server has no data folder, but one is set by --data-dir; "
            "keep one");
  EXPECT_FALSE(resolve({}, {{"REDOUBT_EPHEMERAL", "1"}, {"REDOUBT_DATA_DIR", "mine"}}));
}

}  // namespace
}  // namespace redoubt::config
