// `redoubt simulate`, and through it the bundled rules.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace redoubt::app {
namespace {

Json simulate(const std::string& rules, const std::string& bots, Words more = {"--seeds", "1"}) {
  more.insert(more.begin(), {"simulate", "--rules", rules, "--bots", bots, "--json"});
  return json_of(run("redoubt", more))["matches"];
}

TEST(Simulate, DoingNothingLosesOnTheDefaultMap) {
  for (const char* rules : {"classic", "campaign", "endless", "horde"}) {
    const Json match = simulate(rules, "idle").at(0);
    EXPECT_EQ(match["finished"], true) << rules;
    EXPECT_EQ(match["won"], false) << rules;
  }
}

TEST(Simulate, DoingNothingLosesToTheMillionLongBeforeItComes) {
  const Json match = simulate("million", "idle", {"--map", "million", "--seeds", "1"}).at(0);
  EXPECT_EQ(match["finished"], true);
  EXPECT_EQ(match["won"], false);
  EXPECT_LT(match["seconds"], 160);
}

// They win over nine in ten, so any one seed may be a loss.
TEST(Simulate, MixedBotsMostlyWinAnEasyCampaignAgainstThousands) {
  int wins = 0;
  for (const Json& match :
       simulate("campaign", "mixed", {"--seeds", "7", "--difficulty", "easy"})) {
    if (match["won"] == false) continue;
    ++wins;
    EXPECT_NEAR(match["seconds"].get<double>(), 600, 120);
    EXPECT_GT(match["most_alive"], 2000);
  }
  EXPECT_GE(wins, 4);
}

TEST(Simulate, TheHordeRulesPutOverTwentyThousandOnTheField) {
  EXPECT_GT(
      simulate("horde", "mixed", {"--seeds", "1", "--max-seconds", "195"}).at(0)["most_alive"],
      20'000);
}

TEST(Simulate, ReportsByWaveAndTowerAndTheTwoAgree) {
  const Json report = json_of(run("redoubt", {"simulate", "--seeds", "1", "--json"}));
  const auto sum = [&](const char* list, const char* key) {
    double total = 0;
    for (const Json& row : report[list]) total += row[key].get<double>();
    return total;
  };
  const Json& match = report["matches"][0];
  EXPECT_EQ(report["waves"].size(), match["wave"]);
  EXPECT_GT(sum("waves", "kills"), 100);
  EXPECT_EQ(sum("waves", "kills"), sum("towers", "kills"));
  EXPECT_EQ(sum("waves", "base_damage"), 100 - match["base_health"].get<double>());
  const Json& gun = report["towers"][0];
  EXPECT_EQ(gun["name"], "gun");
  EXPECT_EQ(gun["spent"], 60 * gun["built"].get<double>());
}

TEST(Simulate, SeedsCountFromOneAndRepeat) {
  const Words flags{"--seeds", "3", "--players", "2", "--max-seconds", "60"};
  const Json matches = simulate("campaign", "spam", flags);
  ASSERT_EQ(matches.size(), 3);
  EXPECT_EQ(matches[2]["seed"], 3);
  EXPECT_EQ(matches[2]["finished"], false);
  EXPECT_EQ(matches, simulate("campaign", "spam", flags));
}

}  // namespace
}  // namespace redoubt::app
