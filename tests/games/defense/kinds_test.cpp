// Branching upgrades, auras, splitting, cover and waves' own spawns: as read, and as played.
#include <gmock/gmock.h>

#include "server/games/defense/bundled_rules.hpp"
#include "tests/games/defense/test_game.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::defense {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The kinds of `classic` have the same positions as those of test_rules().
Result<Rules> classic_with(const std::string& more,
                           const std::string& wave = "enemies = { soldier = 1 }") {
  return parse_rules(
      "version = 1\nkinds_from = 'classic'\nstarting_credits = 9000\n"
      "goal = 'clear'\nwave = [{ start_s = 0, " +
          wave + " }]\n" + more,
      "a", "a.toml", [](std::string_view name) { return load_rules(name).value(); });
}

std::string refusal_of(const std::string& more) {
  const Result<Rules> rules = classic_with(more);
  return rules ? "" : rules.error().message();
}

const std::string kBranchingGun = R"([[structure]]
  name = "gun"
  cost = 1
  health = 1
  weapon = "gun"
  damage = 10
  range_m = 9
  upgrade = [
    { cost = 2, damage = 20 },
    { name = "fast", cost = 4, reload_s = 0.1 },
    { name = "far", from = "gun", cost = 8, range_m = 30, model = "lance" },
    { cost = 16, damage = 11 },
  ])";

TEST(KindsFrom, GainsNewKindsAndReplacesThoseOfTheSameName) {
  const Rules campaign = load_rules("campaign").value();
  const Rules draft = load_rules("draft").value();
  const auto chain = [](const Rules& rules, const std::string& name) {
    std::vector<std::int32_t> worths;
    const StructureKind* kind = &*std::ranges::find(rules.structures, name, &StructureKind::name);
    for (; !kind->upgrades.empty(); kind = &rules.structures.at(kind->upgrades.back()))
      worths.push_back(rules.structures.at(kind->upgrades.back()).worth());
    return worths;
  };
  EXPECT_EQ(chain(draft, "frost"), chain(campaign, "frost"));
  EXPECT_THAT(chain(draft, "beacon"), ElementsAre(450));
  EXPECT_EQ(draft.structures.at(7).name, "beacon");
  EXPECT_EQ(draft.structures.at(draft.structures[0].upgrades.at(0)).name, "twin gun");

  std::string many;
  for (int i = 0; i < 15; ++i)
    many += "[[enemy]]\nname = 'e" + std::to_string(i) + "'\nhealth = 1\nspeed_mps = 1\n";
  EXPECT_EQ(refusal_of(many), "a.toml:63: with those of kinds_from, there can be 16");
}

TEST(Branches, AreChosenByKindAndKeepWhatTheirOwnLevelHad) {
  const Rules rules = classic_with(kBranchingGun).value();
  const std::vector<KindId> branches = rules.structures[kGun].upgrades;
  ASSERT_EQ(branches.size(), 2);
  const KindId fast = rules.structures[branches[0]].upgrades.at(0);
  TestGame test(setup_of(rules));
  const EntityId gun = test.order(Build{kGun, {20, 5}}).structure;
  EXPECT_EQ(test.order(Upgrade{gun, fast}).refusal, Refusal::unknown_kind);
  EXPECT_EQ(test.order(Upgrade{gun, branches[1]}).refusal, Refusal::none);
  EXPECT_EQ(test.order(Upgrade{gun}).refusal, Refusal::none);

  const StructureKind& top = rules.structures[test.state().structures.list[0].kind];
  EXPECT_EQ(std::tuple(top.name, top.model, top.damage, top.range_m, top.worth()),
            std::tuple("far", "lance", 11, 30, 25));
  EXPECT_EQ(test.state().players.seats[0].spent, 25);
}

TEST(Kinds, ThatCannotBeMeantAreRefused) {
  const auto enemy = [](const std::string& keys) {
    return refusal_of("enemy = [{ name = 'a', health = 1, speed_mps = 1, " + keys + " }]");
  };
  const auto structure = [](const std::string& keys) {
    return refusal_of("structure = [{ name = 's', cost = 1, health = 1, " + keys + " }]");
  };
  EXPECT_EQ(enemy("splits_into = { a = 1 }"),
            R"(a.toml:6: "a" splits without end, or into more than 256 in all)");
  EXPECT_THAT(enemy("splits_into = { tank = 1 }"), HasSubstr("does not go on foot"));
  EXPECT_THAT(enemy("splits_into = { solder = 1 }"), HasSubstr(R"(did you mean "soldier"?)"));
  for (const char* colour : {"'red'", "'#12345'", "'#12345g'", "'#-12345'"})
    EXPECT_THAT(enemy(std::string("colour = ") + colour), HasSubstr("#ff8800")) << colour;
  EXPECT_THAT(structure("aura = { radius_m = 4 }"), HasSubstr("an aura needs"));
  EXPECT_THAT(structure("upgrade = [{ cost = 1, from = 't' }]"), HasSubstr("unknown from"));
  const std::string branch = "{ cost = 1, from = 's' },";
  EXPECT_THAT(structure("upgrade = [" + branch + branch + branch + branch + "]"),
              HasSubstr("a level can have 3 upgrades"));
  for (const char* script : {"../a.lua", "/a.lua", "b/../../a.lua", "c:a.lua", "a.txt"}) {
    EXPECT_THAT(refusal_of(std::string("script = '") + script + "'"),
                HasSubstr("is not a .lua file inside the rules' folder"));
  }
}

TEST(Kinds, HaveTheirOwnLooksAndAnUnknownModelIsAWarning) {
  const Rules rules = classic_with(
                          "enemy = [{ name = 'a', health = 1, speed_mps = 1, size = 2, "
                          "colour = '#Ff8800', model = 'swram' }]")
                          .value();
  EXPECT_EQ(rules.enemies.back().size, 2);
  EXPECT_EQ(rules.enemies.back().colour, 0xff8800);
  EXPECT_THAT(rules.warnings,
              ElementsAre(R"(the model "swram" is unknown for this kind, so a default is drawn; )"
                          R"(did you mean "swarm"?)"));
  for (const std::string& name : bundled_rules())
    EXPECT_THAT(load_rules(name).value().warnings, ElementsAre()) << name;
}

TEST(ScriptFile, ReadsTheSameHoweverItWasSavedAndIsStoredWithItsRules) {
  const ScratchFolder folder;
  const std::string path = folder.write("a.toml",
                                        "version = 1\nkinds_from = 'brood'\nstarting_credits = "
                                        "1\ngoal = 'script'\nscript = 's/a.lua'");
  const auto load = [&](std::string_view bytes) {
    folder.write("s/a.lua", bytes);
    std::vector<RulesText> texts;
    const Result<Rules> rules = load_rules(path, texts).and_then([&](const Rules&) {
      return parse_rules(texts, "stored");
    });
    return rules ? rules->script.value().text : rules.error().message();
  };
  using namespace std::literals;
  EXPECT_EQ(load("\xEF\xBB\xBF--a\r\n"), "--a\n");
  EXPECT_EQ(load("\xFF\xFE-\0-\0a\0\n\0"sv), "--a\n");
  EXPECT_THAT(load("\n-- caf\xE9\n"),
              HasSubstr("a.lua:2: this line has a character that is damaged"));
  EXPECT_THAT(load("\n\nx = = 1"), HasSubstr("a.lua:3: unexpected symbol"));
}

TEST(Splitting, LeavesChildrenWhereTheParentDiedAndDelaysTheWin) {
  TestGame test(setup_of(
      classic_with(
          "enemy = [{ name = 'big', health = 5, speed_mps = 3, splits_into = { soldier = 3 } }]",
          "spread_s = 0.1, health_scale = 2, enemies = { big = 1 }")
          .value()));
  test.order_all({{1, 0, Leave{}}, {0, 0, Build{kGun, {24, 18}}}, {0, 0, Start{}}});
  ASSERT_TRUE(test.run_until([&] { return test.state().totals.kills == 1; }, 20));
  EXPECT_EQ(test.state().progress.phase, Phase::running);
  ASSERT_EQ(test.soldiers().size(), 3);
  for (const Soldier& child : test.soldiers()) {
    EXPECT_EQ(child.max_health, 40);
    EXPECT_NEAR(child.position.x, 34, 3);
  }
  EXPECT_TRUE(test.run_until([&] { return test.state().progress.phase == Phase::won; }, 20));
}

// How much a tower at (49, 37) takes from a soldier that stands at (49, 29), in ten seconds.
float harm_done(KindId tower, const std::string& kinds, const std::vector<Build>& builds) {
  Rules rules = classic_with(kinds).value();
  rules.waves.clear();
  rules.goal = Goal::survive;
  rules.enemies[kSoldier].speed_mps = 0;
  rules.structures[kCannon].blast_speed_mps = 0;
  TestGame test(setup_of(rules));
  test.order(Build{tower, {24, 18}});
  for (const Build& build : builds) EXPECT_EQ(test.order(build).refusal, Refusal::none);
  test.edit([](State& state) { add_soldier(state, *open_field(), {49, 29}, 10'000); });
  test.order(Start{});
  test.run(to_ticks(10) - 1);
  const std::vector<Actor>& actors = test.state().bodies.actors;
  const auto thrown = std::ranges::find(actors, Role::thrown_soldier, &Actor::role);
  return 10'000 - (thrown != actors.end() ? thrown->health : test.soldiers().at(0).health);
}

constexpr KindId kAdded = 3;

TEST(Aura, StrengthensTowersInItsRadiusAndDoesNotStack) {
  const auto banner = [](const std::string& aura) {
    return "structure = [{ name = 'b', cost = 1, health = 1, aura = { radius_m = 4, " + aura +
           " } }]";
  };
  const Build near{kAdded, {26, 18}};
  const float plain = harm_done(kGun, "", {});
  EXPECT_NEAR(plain, 500, 10);
  EXPECT_EQ(harm_done(kGun, banner("damage = 2"), {near, {kAdded, {22, 18}}}), 2 * plain);
  EXPECT_EQ(harm_done(kGun, banner("damage = 2"), {{kAdded, {27, 18}}}), plain);
  EXPECT_NEAR(harm_done(kGun, banner("rate = 1.1"), {near}), 1.1 * plain, 20);
  EXPECT_NEAR(harm_done(kCannon, banner("damage = 2"), {near}) / harm_done(kCannon, "", {}), 2,
              0.2);

  const std::string short_gun =
      "\n[[structure]]\nname = 'gun'\ncost = 1\nhealth = 1\nweapon = 'gun'\ndamage = 1\nrange_m = "
      "6\n"
      "[[structure]]\nname = 'b'\ncost = 1\nhealth = 1\naura = { radius_m = 4, range = 1.5 }";
  EXPECT_EQ(harm_done(kGun, short_gun, {}), 0);
  EXPECT_GT(harm_done(kGun, short_gun, {near}), 0);
}

TEST(Cover, StopsBulletsButNotShells) {
  const std::string rampart =
      "structure = [{ name = 'r', cost = 1, health = 9, blocks_fire = true }]";
  const Cell between{24, 16};
  EXPECT_EQ(harm_done(kGun, rampart, {{kAdded, between}}), 0);
  EXPECT_GT(harm_done(kGun, rampart, {{kWall, between}}), 0);
  EXPECT_GT(harm_done(kGun, rampart, {{kAdded, {25, 16}}, {kAdded, {24, 20}}, {kAdded, {24, 12}}}),
            0);
  EXPECT_GT(harm_done(kCannon, rampart, {{kAdded, between}}), 0);
}

TEST(Wave, CanComeByOneSpawnWithAMessage) {
  const auto level = level_of(terrain::flat_ground({96, 64}), kBase, {{9, 9}, {9, 55}}).value();
  for (const auto& [spawn, z] : {std::pair{"1", 9}, {"2", 55}, {"3", 9}}) {
    const std::string wave =
        std::string("enemies = { soldier = 90, tank = 1 }, message = 'Hi', spawn = ") + spawn;
    TestGame test(setup_of(classic_with("", wave).value(), level));
    test.order(Start{});
    EXPECT_THAT(std::vector(test.game.messages().begin(), test.game.messages().end()),
                ElementsAre("Hi"));
    test.run(kTicksPerSecond);
    ASSERT_EQ(test.soldiers().size(), 90);
    for (const Soldier& soldier : test.soldiers()) EXPECT_NEAR(soldier.position.z, z, 9);
    EXPECT_NEAR(test.state().bodies.rigid.at(0).position.z, z, 9);
  }
}

}  // namespace
}  // namespace redoubt::defense
