#include "server/games/defense/rules_file.hpp"

#include <gtest/gtest.h>

#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::defense {
namespace {

std::string fixture() {
  return read_file("tests/games/defense/fixtures/rules_v1.toml", kMebibyte).value();
}

std::string problem_with(std::string_view from, std::string_view to) {
  return problem_of(parse_rules(replaced(fixture(), from, to), "a", "a.toml"));
}

TEST(RulesFile, EveryKeyReachesItsField) {
  const Rules rules = parse_rules(as_saved_on_windows(fixture()), "a", "a.toml").value();
  EXPECT_EQ(std::tie(rules.name, rules.duration_s, rules.base_health, rules.starting_credits),
            std::tuple("a", 90, 50, 300));
  EXPECT_EQ(std::tie(rules.refund_share, rules.health_per_extra_player, rules.wreck_lifetime_s,
                     rules.wreck_health),
            std::tuple(0.5, 0.25, 12, 80));

  const EnemyKind& lorry = rules.enemies.at(1);
  EXPECT_EQ(std::tie(lorry.name, lorry.gait, lorry.health, lorry.armour, lorry.speed_mps),
            std::tuple("lorry", Gait::vehicle, 200, 3, 2.5));
  EXPECT_EQ(std::tie(lorry.bounty, lorry.base_damage, lorry.damage, lorry.range_m, lorry.reload_s),
            std::tuple(25, 8, 14, 11, 1.5));

  const StructureKind& mortar = rules.structures.at(1);
  EXPECT_EQ(std::tie(mortar.name, mortar.cost, mortar.health, mortar.height_m, mortar.weapon),
            std::tuple("mortar", 110, 250, 3, Weapon::cannon));
  EXPECT_EQ(std::tie(mortar.damage, mortar.range_m, mortar.min_range_m, mortar.reload_s,
                     mortar.blast_radius_m, mortar.blast_speed_mps),
            std::tuple(45, 30, 6, 2, 5, 9));

  const Wave& later = rules.waves.at(1);
  EXPECT_EQ(std::tie(later.start_s, later.spread_s, later.health_scale), std::tuple(40, 7, 1.5));
  EXPECT_EQ(std::tie(later.groups.at(1).kind, later.groups.at(1).count), std::tuple(1, 2U));
}

TEST(RulesFile, KeysLeftOutTakeTheirDefaults) {
  const Rules rules = parse_rules(fixture(), "a", "a.toml").value();
  const EnemyKind& scout = rules.enemies.at(0);
  EXPECT_EQ(std::tie(scout.gait, scout.armour, scout.bounty, scout.base_damage),
            std::tuple(Gait::foot, 0, 0, 1));
  EXPECT_EQ(rules.structures.at(0).weapon, Weapon::none);
  EXPECT_EQ(std::tie(rules.waves.at(0).spread_s, rules.waves.at(0).health_scale), std::tuple(1, 1));
}

TEST(RulesFile, EveryNumberIsRangeChecked) {
  LineReader lines(fixture());
  int numbers = 0;
  while (const auto line = lines.next()) {
    const std::size_t value_at = line->text.find("= ") + 2;
    if (!parse_number(line->text.substr(value_at))) continue;
    ++numbers;
    for (const char* value : {"-1", "1e12", "nan"}) {
      const std::string problem =
          problem_with("\n" + std::string(line->text) + "\n",
                       "\n" + std::string(line->text.substr(0, value_at)) + value + "\n");
      EXPECT_TRUE(problem.starts_with(place_of("a.toml", line->number) + ": ")) << problem;
    }
  }
  EXPECT_EQ(numbers, 33);
}

TEST(RulesFile, RulesThatCannotBeMeantAreRefused) {
  EXPECT_EQ(problem_with("\"lorry\"", "\"scout\""), "a.toml:18: the name \"scout\" is used twice");
  EXPECT_EQ(problem_with("name = \"lorry\"", ""), "a.toml:17: the key \"name\" is missing");
  EXPECT_EQ(problem_with("speed_mps = 4", "speed_mps = 4\ngait = 'vehicle'"),
            "a.toml:12: the rules need at least one [[enemy]] that goes on foot");
  EXPECT_EQ(problem_with("min_range_m = 6", "min_range_m = 30"),
            "a.toml:42: min_range_m must be less than range_m");
  EXPECT_EQ(problem_with("weapon = \"cannon\"", ""),
            "a.toml:41: range_m has no effect without a weapon");
  EXPECT_EQ(problem_with("start_s = 40", "start_s = 90"),
            "a.toml:48: this wave would never start: the match ends at 90 s");
  EXPECT_EQ(problem_with("scout = 20", "scout = 0"), "a.toml:55: this wave has no enemies");
  EXPECT_EQ(problem_with("scout = 20", "scout = 2000000"),
            "a.toml:55: the waves hold more than 2000000 enemies");
}

TEST(RulesFile, UpgradesFollowWhatCanBeBuiltAndKeepTheNumbersThatTheyLeaveOut) {
  const Rules plain = parse_rules(fixture(), "a", "a.toml").value();
  const std::string text = replaced(
      fixture(), "min_range_m = 6",
      "min_range_m = 6\nupgrade = [{ cost = 7, damage = 99 }, { cost = 9, range_m = 40 }]");
  const Rules rules = parse_rules(text, "a", "a.toml").value();
  ASSERT_EQ(rules.structures.size(), plain.structures.size() + 2);
  const StructureKind& cannon =
      *std::ranges::find(rules.structures, Weapon::cannon, &StructureKind::weapon);
  const StructureKind& top =
      rules.structures.at(rules.structures.at(cannon.upgrades.at(0)).upgrades.at(0));
  EXPECT_EQ(top.level, 2);
  EXPECT_EQ(top.damage, 99);
  EXPECT_EQ(top.range_m, 40);
  EXPECT_EQ(top.worth(), cannon.cost + 7 + 9);
  EXPECT_TRUE(top.upgrades.empty());
}

TEST(RulesFile, KindsCanComeFromBundledRules) {
  const auto borrow_from = [](const std::string& name) {
    const FindRules find = [](std::string_view wanted) {
      return wanted == "known" ? std::optional(parse_rules(fixture(), "known", "known").value())
                               : std::nullopt;
    };
    return parse_rules(
        "version = 1\nkinds_from = '" + name +
            "'\nstarting_credits = 1\nwave = [{ start_s = 0, enemies = { lorry = 2 } }]",
        "b", "b.toml", find);
  };
  EXPECT_EQ(borrow_from("known").value().waves.at(0).groups.at(0).kind, 1);
  EXPECT_EQ(problem_of(borrow_from("other")), "b.toml:2: no bundled rules are named \"other\"");
}

TEST(RulesFile, AMisspellingGetsASuggestionRatherThanItsConsequence) {
  EXPECT_EQ(problem_with("scout = 20", "scouts = 20"),
            "a.toml:55: unknown key \"scouts\"; did you mean \"scout\"?");
  EXPECT_EQ(problem_with("enemies = { scout = 20", "enemeis = { scout = 20"),
            "a.toml:55: unknown key \"enemeis\"; did you mean \"enemies\"?");
  EXPECT_EQ(problem_with("weapon", "wepon"),
            "a.toml:39: unknown key \"wepon\"; did you mean \"weapon\"?");
  EXPECT_EQ(problem_with("\"cannon\"", "\"canon\""),
            "a.toml:39: unknown weapon \"canon\"; did you mean \"cannon\"?");
}

}  // namespace
}  // namespace redoubt::defense
