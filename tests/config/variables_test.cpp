// Variables as people and env files write them, among those that others set.
#include <gmock/gmock.h>

#include "server/config/settings.hpp"

namespace redoubt::config {
namespace {

TEST(Variables, ANearMissOfANameIsRefusedWithTheSuggestion) {
  for (const auto& [typed, meant] : std::vector<std::pair<std::string, std::string>>{
           {"REDOUBT_PASWORD", "REDOUBT_PASSWORD"},
           {"REDOUBT_PASSWD", "REDOUBT_PASSWORD"},
           {"REDOUBT_PASS", "REDOUBT_PASSWORD"},
           {"redoubt_password", "REDOUBT_PASSWORD"},
           {"REDOUT_PASSWORD", "REDOUBT_PASSWORD"},
           {"REDOUBT_PASSWORD ", "REDOUBT_PASSWORD"},
           {"\xEF\xBB\xBFREDOUBT_PASSWORD", "REDOUBT_PASSWORD"},
           {"REDOUBT_PASSWORDFILE", "REDOUBT_PASSWORD_FILE"},
           {"REDOUBT_TICKET-SECRET", "REDOUBT_TICKET_SECRET"},
           {"REDOUBT_MPA", "REDOUBT_MAP"},
           {"REDOUBT_AGONE_PORT", "REDOUBT_AGONES_PORT"},
           {"REDOUBT_CONF", "REDOUBT_CONFIG"},
           {"REDOUBT_ADMIN_TOKN", "REDOUBT_ADMIN_TOKEN"}}) {
    const Result<Settings> settings = resolve_settings({}, {{typed, "7"}});
    ASSERT_FALSE(settings) << typed;
    EXPECT_EQ(settings.error().remedy, "did you mean " + meant + "?");
  }
}

TEST(Variables, ThoseOfKubernetesAndOfOurOtherPartsPassInSilence) {
  const Result<Settings> settings =
      resolve_settings({}, {{"REDOUBT_PORT", "tcp://10.0.0.1:7777"},
                            {"REDOUBT_PORT_7777_TCP_PROTO", "tcp"},
                            {"REDOUBT_SERVICE_HOST", "10.0.0.1"},
                            {"REDOUBT_SERVICE_PORT_PLAY", "7777"},
                            {"REDOUBT_OPS_PORT_7778_TCP", "tcp://10.0.0.2:7778"},
                            {"REDOUBT_OPS_SERVICE_PORT", "7778"},
                            {"REDOUBT_AGONES_PORT", "tcp://10.0.0.3:80"},
                            {"AGONES_SDK_HTTP_PORT", "9400"},
                            {"REDOUBT_ADMIN_TOKEN", "0123456789abcdef"},
                            {"REDOUBT_SITE", "play.example.org"},
                            {"REDOUBT_UPSTREAM", "127.0.0.1:7777"},
                            {"REDOUBT_WERROR", "ON"},
                            {"REDOUBT_PASWORD", ""},
                            {"PASSWORD", "x"}});
  ASSERT_TRUE(settings) << settings.error().message();
  EXPECT_THAT(settings->unknown_variables, testing::IsEmpty());
  EXPECT_EQ(settings->agones_port, 9400);
}

TEST(Variables, ANameThatIsFarFromAnySettingIsOnlyPointedOut) {
  const Environment environment{{"REDOUBT_ROLE", "x"}, {"REDOUBT_TAG", "x"}};
  EXPECT_THAT(resolve_settings({}, environment).value().unknown_variables,
              testing::ElementsAre("REDOUBT_ROLE", "REDOUBT_TAG"));
}

TEST(Variables, ATrailingCrAndEnclosingQuotesAreNoPartOfTheValue) {
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"", "\r"}, {"\"", "\""}, {"'", "'\r"}, {" \"", "\" \r\n"}}) {
    Environment environment{{"REDOUBT_PASSWORD", "open sesame"},
                            {"REDOUBT_DATA_DIR", "my data"},
                            {"REDOUBT_THREADS", "3"},
                            {"REDOUBT_TRUSTED_PROXIES", "10.0.0.1,10.0.0.2"},
                            {"REDOUBT_CONFIG", "tests/config/fixtures/config_v1.toml"},
                            {"REDOUBT_SCHEDULE", ""}};
    for (auto& [name, value] : environment) value.insert(0, before).append(after);
    const Result<Settings> settings = resolve_settings({}, environment);
    ASSERT_TRUE(settings) << settings.error().message();
    EXPECT_EQ(settings->password, "open sesame");
    EXPECT_EQ(settings->data_dir, "my data");
    EXPECT_EQ(settings->threads, 3);
    EXPECT_EQ(settings->trusted_proxies.size(), 2);
    EXPECT_EQ(settings->schedule.name, "serial");
  }
}

TEST(Variables, OtherQuotesStay) {
  for (const char* password : {"\"", "\"a", "a\"", "'a\""}) {
    EXPECT_EQ(resolve_settings({}, {{"REDOUBT_PASSWORD", password}})->password, password);
  }
  EXPECT_EQ(resolve_settings({}, {{"REDOUBT_PASSWORD", "'\"a\"'"}})->password, "\"a\"");
  EXPECT_EQ(resolve_settings({}, {{"REDOUBT_PASSWORD", "\"a\"b\""}})->password, "a\"b");
}

TEST(Variables, ASecretOfOnlyBlanksOrQuotesNeverLeavesTheServerOpen) {
  for (const char* name : {"REDOUBT_PASSWORD", "REDOUBT_TICKET_SECRET_FILE"}) {
    for (const char* value : {"\r", "\"\"", "' '"}) {
      const Result<Settings> settings = resolve_settings({}, {{name, value}});
      ASSERT_FALSE(settings) << name;
      EXPECT_EQ(settings.error().place, name);
    }
  }
}

}  // namespace
}  // namespace redoubt::config
