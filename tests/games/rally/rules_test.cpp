#include <gmock/gmock.h>

#include "server/games/rally/rules.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::rally {
namespace {

Result<Rules> parse(const std::string& text) { return parse_rules({"mine", text}, "mine.toml"); }

TEST(RulesFile, Version1IsReadWholeHoweverItWasSaved) {
  const std::string text = read_rules("tests/games/rally/fixtures/rules_v1.toml").value().text;
  for (const std::string& saved : {text, as_saved_on_windows(text)}) {
    const Rules rules = parse(saved).value();
    EXPECT_TRUE(rules.teams);
    EXPECT_EQ(std::tie(rules.score_to_win, rules.cars, rules.flags, rules.crates),
              std::tuple(3, 4, 2, 5));
    EXPECT_EQ(std::tie(rules.duration_s, rules.flag_respawn_s), std::tuple(90, 1.5F));
    EXPECT_EQ(rules.ai, (std::vector{Strength::strong, Strength::weak}));
    EXPECT_EQ(std::tie(rules.tuning.top_speed_mps, rules.tuning.grip), std::tuple(20, 1.25F));
  }
}

TEST(RulesFile, AFaultIsNamedWithItsLine) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"flags = 0", "flags"},
           {"cars = 50001", "50000"},
           {"cars = 2.5", "cars"},
           {"duration_s = nan", "duration_s"},
           {"flag = 3", "did you mean \"flags\""},
           {"ai = [\"clever\"]", "\"clever\" is not a strength"},
           {"car = { grip = 9 }", "grip"},
           {"description = \"a\\nb\"", "one line"}}) {
    EXPECT_THAT(problem_of(parse("version = 1\n" + line)),
                testing::AllOf(testing::StartsWith("mine.toml:2: "), testing::HasSubstr(cause)));
  }
  EXPECT_THAT(problem_of(parse("version = 2")), testing::HasSubstr("version"));
  EXPECT_THAT(problem_of(load_rules("classic")),
              testing::HasSubstr("choose from free_for_all, teams"));
}

}  // namespace
}  // namespace redoubt::rally
