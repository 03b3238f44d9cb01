#include <gtest/gtest.h>

#include <array>

#include "loadtest/run/games.hpp"
#include "loadtest/scenario/scenario_file.hpp"
#include "shared/core/file.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

std::string scenario_v1() {
  return read_file("tests/loadtest/fixtures/scenario_v1.toml", kMebibyte).value();
}

TEST(Scenario, OfVersion1StillOpensAsAnyEditorSavesIt) {
  const Scenario scenario =
      parse_scenario(as_saved_on_windows(scenario_v1()), "ci/peak.toml", game_schema).value();
  EXPECT_EQ(scenario.name, "peak");
  EXPECT_EQ(scenario.kinds.at(0).game, "defense");
  EXPECT_EQ(scenario.seed, 7U);
  EXPECT_EQ(scenario.duration(), 1min);
  EXPECT_EQ(scenario.kinds.at(0).lifetime, 2min);
  EXPECT_EQ(scenario.mix.read_pause, 1500ms);
  EXPECT_EQ(describe_load(scenario),
            "up to 10 matches of 3 players and 2 spectators, with 150 enemies each, on "
            "ci/maps/ford.toml, by the rules campaign");
}

std::string scenario_v2() {
  return read_file("tests/loadtest/fixtures/scenario_v2.toml", kMebibyte).value();
}

TEST(Scenario, OfVersion2MixesKindsOfMatchAndClient) {
  const Scenario scenario =
      parse_scenario(as_saved_on_windows(scenario_v2()), "", game_schema).value();
  EXPECT_EQ(
      describe_load(scenario),
      "6 matches of 3 players and 1 spectator; 1 match of 1 player and 0 spectators, with 500 "
      "enemies each; 3 matches of 12 players and 0 spectators, in the game rally, with 75% of all "
      "clients as browsers, with a delay of 40 ms each way and 10 ms of jitter");
  EXPECT_EQ(count_clients(scenario, 10, &MatchPlan::players), 55);
  EXPECT_EQ(counters_of(scenario, game_schema).size(), 4U);
  EXPECT_EQ(scenario.kinds.at(0).game_settings.at("build_share"), 0.5);
  EXPECT_EQ(scenario.mix.cold_caches, 0.125);
  EXPECT_EQ(scenario.mix.placing_share, 0.5);
  EXPECT_EQ(scenario.mix.panning_share, 1);
  EXPECT_TRUE(scenario.outage.is_expected);
  EXPECT_EQ(scenario.outage.patience(), 90s);
}

TEST(Scenario, KeepsEachKindWithinOneMatchOfItsShareAtEveryPointOfARamp) {
  const Scenario scenario = parse_scenario(scenario_v2(), "", game_schema).value();
  std::array<int, 3> counts{};
  for (const Slot& slot : assign_slots(scenario, 1000)) {
    ASSERT_EQ(slot.ordinal, counts.at(slot.kind)++);
    for (std::size_t kind = 0; kind < counts.size(); ++kind)
      ASSERT_NEAR(counts.at(kind), scenario.kinds[kind].share * (slot.index + 1.0), 1);
  }
  EXPECT_EQ(counts, (std::array{600, 100, 300}));
}

TEST(Scenario, AMistakeInAKindIsNamedWithItsLine) {
  const auto problem = [](const char* from, const char* to) {
    return problem_of(parse_scenario(replaced(scenario_v2(), from, to), "s.toml", game_schema));
  };
  EXPECT_EQ(problem("share = 0.1", "share = 0"),
            "s.toml:13: share must be a number from 0.001 to 10000, not 0");
  EXPECT_EQ(problem("players = 3", "players = 9"),
            "s.toml:6: a match of defense has 8 seats, too few for 9 players");
  EXPECT_TRUE(
      problem("players = 12", "players = 0").starts_with("s.toml:20: this kind has no players"));
  EXPECT_TRUE(problem("players = 12", "build_share = 1").starts_with("s.toml:20: unknown key"));
  EXPECT_TRUE(
      problem("[mix]", "[match]\n[mix]").starts_with("s.toml:22: a scenario has [match] or"));
  EXPECT_TRUE(problem("version = 2", "version = 3").ends_with("upgrade Redoubt"));
}

TEST(Scenario, NamesItsGameInAnyLetterCase) {
  const Scenario scenario = parse_scenario("version = 1\ngame = 'Chess'", "", game_schema).value();
  EXPECT_EQ(scenario.kinds.at(0).game, "chess");
  EXPECT_EQ(describe_load(scenario), "1 match of 4 players and 0 spectators, in the game chess");
  for (const char* text : {"", "a b", "../x"}) EXPECT_FALSE(parse_game_name(text)) << text;
}

TEST(Scenario, HasOnlyTheSettingsAndCountersOfItsOwnGame) {
  static constexpr std::array kSettings{GameSetting{"depth", {1, 9}, 3}};
  static constexpr std::array kChessCounters{GameCounter{"captures"}};
  const auto parse = [](const std::string& lines) {
    return parse_scenario("version = 1\n" + lines, "s.toml", [](std::string_view game) {
      return game == "chess" ? GameSchema{kSettings, kChessCounters} : GameSchema{};
    });
  };
  const std::string chess = "game = 'chess'\n";
  EXPECT_EQ(parse(chess).value().kinds.at(0).value_of(kSettings[0]), 3);
  EXPECT_EQ(parse(chess + "match.depth = 5").value().kinds.at(0).value_of(kSettings[0]), 5);
  EXPECT_TRUE(parse(chess + "thresholds = ['captures>0']"));
  EXPECT_FALSE(parse(chess + "match.depth = 10"));
  EXPECT_FALSE(parse("match.depth = 5"));
  EXPECT_FALSE(parse("thresholds = ['captures>0']"));
  EXPECT_TRUE(problem_of(parse(chess + "match.enemies = 5"))
                  .starts_with(R"(s.toml:2: the game "chess" has no steady load)"));
}

TEST(Scenario, RampsFromStageToStageAfterItsWarmUp) {
  Scenario scenario = parse_scenario(scenario_v1(), "", game_schema).value();
  for (const auto& [time, matches] :
       {std::pair{0s, 2}, {10s, 2}, {30s, 6}, {50s, 10}, {60s, 5}, {99s, 0}})
    EXPECT_EQ(scenario.matches_at(time), matches) << time.count();

  scenario.set_peak_matches(100);
  scenario.set_duration(6s);
  EXPECT_EQ(scenario.duration(), 6s);
  EXPECT_EQ(scenario.matches_at(12s), 60);
}

TEST(Scenario, AMistakeIsNamedWithItsLine) {
  const auto problem = [](const char* from, const char* to) {
    return problem_of(parse_scenario(replaced(scenario_v1(), from, to), "s.toml", game_schema));
  };
  EXPECT_EQ(problem("players", "player"),
            R"(s.toml:10: unknown key "player"; did you mean "players"?)");
  EXPECT_EQ(problem("0.25", "25"), "s.toml:20: reconnectors must be a number from 0 to 1, not 25");
  EXPECT_EQ(problem("2m", "soon"),
            R"(s.toml:17: lifetime: "soon" is not a duration; write it as in 30s, 5m or 1h30m)");
  EXPECT_TRUE(problem("p99", "mode").starts_with("s.toml:7: the report has no figure"));
  EXPECT_TRUE(problem("warm_up", "duration").starts_with("s.toml:5: the stages have their own"));
  EXPECT_TRUE(
      problem("players = 3\nspectators = 2", "players = 0").ends_with("ask for 1 to 100000"));
  EXPECT_EQ(problem("10s", "0s"), "no problem");
  EXPECT_EQ(problem_of(find_scenario("stedy", game_schema)),
            R"(no scenario is named "stedy"; did you mean "steady"?)");
}

TEST(Scenario, ThatIsDamagedIsRefusedOrStaysWithinTheLimits) {
  const std::array texts{scenario_v1(), scenario_v2()};
  Random random(2);
  for (int i = 0; i < 1000; ++i) {
    const Result<Scenario> scenario =
        parse_scenario(damaged(texts.at(i % 2), random), "s.toml", game_schema);
    EXPECT_TRUE(scenario ? check_size(*scenario) && scenario->duration() > 0s
                         : scenario.error().place.starts_with("s.toml"));
  }
}

TEST(Scenario, EveryBundledOneOpensByName) {
  EXPECT_EQ(bundled_scenarios().size(), 8U);
  for (const std::string& name : bundled_scenarios())
    EXPECT_EQ(problem_of(find_scenario(name, game_schema)), "no problem");
  const Scenario steady = find_scenario("Steady", game_schema).value();
  EXPECT_EQ(describe_load(steady),
            "200 matches of 4 players and 1 spectator, with 150 enemies each");
  EXPECT_EQ(steady.duration(), 5min);
  EXPECT_TRUE(steady.record);
  EXPECT_FALSE(steady.outage.is_expected);
}

TEST(Scenario, ReadsADelayWithItsUnitAndWithinItsLimit) {
  const auto parse = [](const std::string& lines) {
    return parse_scenario("version = 1\n[network]\n" + lines, "s.toml", game_schema);
  };
  const Scenario scenario = parse("delay = '40ms'\njitter = '2.5ms'").value();
  EXPECT_EQ(scenario.network.delay, 40ms);
  EXPECT_EQ(scenario.network.jitter, 2500us);
  EXPECT_TRUE(describe_load(scenario).ends_with("a delay of 40 ms each way and 2.5 ms of jitter"));
  EXPECT_EQ(parse("delay = '0'").value().network.delay, 0s);
  EXPECT_EQ(problem_of(parse("delay = '1'")),
            R"(s.toml:3: delay: "1" has no unit; write it as in 40ms)");
  EXPECT_EQ(problem_of(parse("jitter = '3s'")),
            R"(s.toml:3: jitter: "3s" is not a time from 0s to 2s; write it as in 40ms)");
  for (const char* text : {"", "-5ms", "soon"}) EXPECT_FALSE(parse_delay(text)) << text;
}

TEST(Scenario, AShareIsMetExactly) {
  for (const int percent : {0, 1, 25, 34, 100}) {
    int chosen = 0;
    for (int i = 0; i < 100; ++i)
      chosen += is_in_share(i, static_cast<float>(percent) / 100) ? 1 : 0;
    EXPECT_EQ(chosen, percent);
  }
}

TEST(Scenario, ReadsDurationsInAnyMixOfUnits) {
  EXPECT_EQ(parse_duration("30s").value(), 30s);
  EXPECT_EQ(parse_duration("1m30s").value(), 90s);
  EXPECT_EQ(parse_duration("1.5H").value(), 90min);
  EXPECT_EQ(parse_duration("250ms").value(), 250ms);
  EXPECT_EQ(parse_duration("7").value(), 7s);
  for (const char* text : {"", "s", "0s", "-1s", "3 days", "1.2.3s", "999999h"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

}  // namespace
}  // namespace redoubt::loadtest
