// The settings of a public server, the example file, and what `redoubt config check` makes of them.
#include <gmock/gmock.h>

#include "server/config/check.hpp"
#include "server/games/defense/defense.hpp"
#include "server/serve/server_options.hpp"
#include "server/serve/traffic_readings.hpp"
#include "shared/core/file.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::config {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kPublic = "tests/config/fixtures/config_v1_public.toml";
constexpr const char* kExample = "deploy/redoubt.toml";

struct Config : testing::Test {
  static Result<Settings> resolve(const Flags& flags, const Flags& variables = {}) {
    return resolve_settings(flags, variables);
  }

  [[nodiscard]] Flags home() const { return {{"XDG_STATE_HOME", folder.path()}}; }

  [[nodiscard]] Result<Settings> read(const std::string& lines) const {
    return resolve({{"config", folder.write("config.toml", "version = 1\n" + lines)}}, home());
  }

  static std::string values_of(Settings settings) {
    settings.places.clear();
    return describe(settings);
  }

  ScratchFolder folder;
};

TEST_F(Config, EachKeyOfAVersion1FileReachesTheNetworkLayer) {
  const auto [find_file, limits, access, trust] = serve::server_options(
      resolve({{"config", kPublic}, {"public_url", "https://a.example/x"}}).value());
  EXPECT_EQ(access.password, "open sesame");
  EXPECT_EQ(access.kind(), "either");
  EXPECT_THAT(access.origins,
              ElementsAre("https://example.org", "http://example.net:8080", "https://a.example"));
  EXPECT_EQ(trust.proxies.at(1).text(), "10.0.0.0/8");
  EXPECT_EQ(trust.load_test_token, "a-token-for-tests");
  EXPECT_THAT((std::vector{limits.spare_connections, limits.clients_per_address,
                           limits.connections_per_address, limits.message_bytes}),
              ElementsAre(11, 13, 14, 1800));
  EXPECT_THAT(
      (std::vector{limits.requests_per_second, limits.new_matches_per_minute,
                   limits.wrong_passwords_per_minute, limits.messages_per_second,
                   limits.commands_per_second, limits.command_burst, limits.chats_per_second,
                   limits.chat_burst, limits.gestures_per_second, limits.gesture_burst}),
      ElementsAre(15, 16, 17, 19, 20, 2100, 22, 23, 24, 25));
  EXPECT_TRUE(limits.request_timeout == 26s && limits.idle_timeout == 27s);
}

TEST_F(Config, TheExampleChecksCleanNamesEverySettingAndShowsTheDefaults) {
  const Settings example = resolve({{"config", kExample}}, home()).value();
  EXPECT_TRUE(check_content(example, defense::game_type()));
  EXPECT_TRUE(find_warnings(example).empty());
  EXPECT_EQ(values_of(example), values_of(resolve({}, home()).value()));
  const std::string text = read_file(kExample, kMebibyte).value();
  for (const Setting& setting : all_settings()) {
    const std::string start = std::string(setting.key) + " = ";
    EXPECT_THAT(text, testing::AnyOf(HasSubstr("\n" + start), HasSubstr("\n# " + start)));
  }
}

TEST_F(Config, EveryLimitHasASeriesFromTheStartAndARowInTheManual) {
  const std::string metrics = telemetry::Metrics({}, 1).scrape(serve::readings_of({}));
  const std::string manual = read_file("docs/access.md", kMebibyte).value();
  for (const std::string_view name : net::kLimitNames) {
    EXPECT_THAT(metrics, HasSubstr("_hits_total{limit=\"" + std::string(name) + "\"} 0\n"));
    EXPECT_THAT(manual, HasSubstr("| `" + std::string(name) + "` |"));
  }
}

TEST_F(Config, WhatIsPrintedReadsBackTheSameAndHoldsNoSecret) {
  // Where a backslash parts folders, it is read back as a slash.
  const std::string odd = std::filesystem::path(folder.path("a \"b\"\\é")).generic_string();
  Settings settings = resolve({{"config", kPublic}}, {{"REDOUBT_DATA_DIR", odd}}).value();
  const std::string printed = describe(settings);
  EXPECT_THAT(printed, HasSubstr("# REDOUBT_DATA_DIR\n"));
  for (std::string* secret :
       {&settings.password, &settings.ticket_secret, &settings.load_test_token}) {
    EXPECT_THAT(printed, Not(HasSubstr(std::exchange(*secret, ""))));
  }
  EXPECT_EQ(values_of(resolve({{"config", folder.write("again.toml", printed)}}).value()),
            values_of(settings));
}

TEST_F(Config, ASecretsFileMayBeSavedByAnyEditor) {
  for (const std::string& bytes : {std::string("a b"),
                                   std::string("\xef\xbb\xbf"
                                               "a b\r\n\r\n"),
                                   std::string("\xff\xfe"
                                               "a\0 \0b\0\n\0",
                                               10)}) {
    std::ignore = folder.write("secret", bytes);
    EXPECT_EQ(read("password_file = 'secret'").value().password, "a b");
  }
}

TEST_F(Config, ASecretAndItsFileAreOneSetting) {
  const std::string file = folder.write("secret", "filed");
  EXPECT_EQ(resolve({{"password", "typed"}}, {{"REDOUBT_PASSWORD_FILE", file}})->password, "typed");
  EXPECT_EQ(resolve({{"password_file", file}}, {{"REDOUBT_PASSWORD", "set"}})->password, "filed");
  EXPECT_EQ(resolve({{"password", "typed"}, {"password_file", file}}).error().message(),
            "--password-file: password is also set by --password; keep one");
}

TEST_F(Config, TheSidecarsPortComesFromAgonesUnlessTheHostNamesAnother) {
  const auto port = [](const Flags& variables) { return resolve({}, variables)->agones_port; };
  EXPECT_EQ(port({{"AGONES_SDK_HTTP_PORT", "7"}}), 7);
  EXPECT_EQ(port({{"AGONES_SDK_HTTP_PORT", "7"}, {"REDOUBT_AGONES_PORT", "8"}}), 8);
  EXPECT_EQ(resolve({}, {{"AGONES_SDK_HTTP_PORT", "0"}}).error().place, "AGONES_SDK_HTTP_PORT");
}

TEST_F(Config, AMistakeIsNamedWithItsLineAndNeverLeavesTheServerOpen) {
  std::ignore = folder.write("blank", "\n");
  for (const auto& [line, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"pasword = 'x'", "did you mean \"password\"?"},
           {"password = ''", "has 0 bytes"},
           {"password_file = 'blank'", "has 0 bytes"},
           {"password_file = 'missing'", "missing"},
           {"password = \"a\\nb\"", "one line"},
           {"ticket_secret = 'short'", "has 5 bytes, and needs 32 to 1024"},
           {"trusted_proxies = ['caddy']", "10.0.0.0/8"},
           {"trusted_proxies = ['10.0.0.0/33']", "0 to 32"},
           {"allowed_origins = ['example.org']", "https://example.org"},
           {"allowed_hosts = ['https://example.org']", "is not a host name"},
           {"ticket_issuer = ''", "1 to 256 bytes"},
           {"log_format = 'jsno'", "did you mean \"json\"?"},
           {"map = 'medow'", "meadow"},
           {"rules = 'gone.toml'", "gone.toml"}}) {
    const Result<> checked = read(line).and_then(
        [](const Settings& settings) { return check_content(settings, defense::game_type()); });
    ASSERT_FALSE(checked) << line;
    EXPECT_EQ(checked.error().place, folder.path("config.toml") + ":2") << line;
    EXPECT_THAT(checked.error().message(), HasSubstr(complaint));
  }
}

TEST_F(Config, AClustersDefaultsMayBeInItsPacksButAFileMustExist) {
  Settings settings = read("map = 'ford'\nrules = 'siege'").value();
  EXPECT_FALSE(check_content(settings, defense::game_type()));
  settings.database_url = "postgresql://127.0.0.1/redoubt";
  EXPECT_TRUE(check_content(settings, defense::game_type()));
  settings.rules = "gone.toml";
  EXPECT_FALSE(check_content(settings, defense::game_type()));
}

TEST_F(Config, WhatIsSeldomMeantIsPointedOut) {
  for (const char* line :
       {"ops_listen = '0.0.0.0:1'", "public_url = 'https://example.org'", "command_burst = 10",
        "trusted_proxies = ['0.0.0.0/0']", "load_test_token = 'a-token-for-tests'", "agones = true",
        "allowed_hosts = ['*']", "allow_load_test = true\ntrusted_proxies = ['127.0.0.1']"}) {
    EXPECT_EQ(find_warnings(read(line).value()).size(), 1) << line;
  }
}

}  // namespace
}  // namespace redoubt::config
