// What each hook hears, and what each call does to a match.
#include <gmock/gmock.h>

#include "shared/core/file.hpp"
#include "tests/games/defense/test_game.hpp"

namespace redoubt::defense {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct ScriptedGame : TestGame {
  static Setup scripted(const std::string& lua, std::vector<Wave> waves, Goal goal) {
    Rules rules = test_rules();
    rules.script = {"test.lua", lua};
    rules.waves = std::move(waves);
    rules.goal = goal;
    return setup_of(rules);
  }

  explicit ScriptedGame(const std::string& lua, std::vector<Wave> waves = {},
                        Goal goal = Goal::script)
      : TestGame(scripted(lua, std::move(waves), goal)) {}

  [[nodiscard]] const Display& display() const { return state().mode.display; }
  [[nodiscard]] std::int32_t gain(PlayerId seat) const {
    return state().players.seats[seat].credits - test_rules().starting_credits;
  }
};

std::string at_the_start(const std::string& code) {
  return "script.on_start(function() " + code + " end)\n";
}

constexpr Cell kBesideTheRoute{14, 18};

TEST(ScriptHooks, HearOfPhasesWavesAndStructuresInOrder) {
  ScriptedGame test(R"(
    for _, name in ipairs{ "init", "start", "wave", "cleared", "build", "sell", "arrivals" } do
      script["on_" .. name](function(e) print(name, e and (e.number or e.kind), e and e.player) end)
    end)",
                    {wave_of(kSoldier, 1)});
  test.order(Sell{test.order(Build{kGun, kBesideTheRoute}, 1).structure}, 1);
  test.order(Start{});
  test.run(to_ticks(30));
  EXPECT_THAT(test.game.take_printed(),
              ElementsAre("init nil nil", "build gun 2", "sell gun 2", "start nil nil",
                          "wave 1 nil", "arrivals soldier nil", "cleared 1 nil"));
}

TEST(ScriptHooks, HearOfAStructureThatEnemiesDestroy) {
  ScriptedGame test("script.on_destroy('gun', function(gun) print(gun.x, gun.z, gun.health) end)",
                    {wave_of(kTank, 4)});
  test.order(Build{kGun, {9, 19}});
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().structures.list.empty(); }, 20));
  EXPECT_THAT(test.game.take_printed(), ElementsAre("19.0 39.0 0.0"));
}

TEST(ScriptHooks, HearOfDeathsInBatchesAndCanSplitThem) {
  ScriptedGame test(at_the_start("game.modify_towers{ damage = 10 }") + R"(
    script.on_deaths("soldier", function(deaths)
      print(deaths.count)
      game.spawn{ kind = "soldier", count = 2, at_each = deaths, health_scale = 3 }
    end))",
                    {wave_of(kSoldier, 200, 0.1F)});
  test.order(Build{kCannon, kBesideTheRoute});
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().totals.kills > 0; }, 10));
  const std::uint64_t kills = test.state().totals.kills;
  EXPECT_GT(kills, 20);
  EXPECT_THAT(test.game.take_printed(), ElementsAre(std::to_string(kills)));
  EXPECT_EQ(std::ranges::count(test.soldiers(), 60, &Soldier::max_health), 2 * kills);
}

TEST(ScriptHooks, HearOfAnAreaWhenItsCountsChange) {
  ScriptedGame test(
      at_the_start("game.set_area{ name = 'a', at = { x = 30, z = 33 }, radius_m = 8 }") +
          "script.on_area('a', function(area) print(area.towers, area.enemies) end)",
      {wave_of(kSoldier, 1)});
  test.order(Build{kWall, {14, 19}});
  test.order(Start{});
  test.run(to_ticks(12));
  test.order(Build{kGun, kBesideTheRoute});
  test.run(kTicksPerSecond);
  EXPECT_THAT(test.game.take_printed(), ElementsAre("0 1", "0 0", "1 0"));
}

TEST(ScriptHooks, HearThatTheScriptsOwnEnemiesAreCleared) {
  ScriptedGame test(at_the_start("game.spawn('soldier')") +
                    "script.on_cleared(function() game.finish(true) end)"
                    "script.on_cleared(function() error('the match is over') end)");
  test.order(Build{kGun, kBesideTheRoute});
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().progress.over(); }, 20));
  EXPECT_EQ(test.state().progress.phase, Phase::won);
  EXPECT_EQ(test.state().totals.kills, 1);
}

TEST(ScriptHooks, FollowPeopleAsSeatsChangeHands) {
  ScriptedGame test(R"(
    script.on_join(function(player)
      if player.number < 3 then return end
      print("join", player.id)
      game.offer{ player = player.number, options = { { title = "a" }, { title = "b" } }, timeout_s = 1 }
    end)
    script.on_sell(function(structure) print("sell", structure.kind) end)
    script.on_choice(function(choice) print("choice", choice.player_id) end))");
  test.order(Join{7}, 2);
  test.order(Build{kGun, kBesideTheRoute}, 2);
  test.order(Join{8}, 2);
  test.order(Start{});
  test.run(to_ticks(2));
  test.order(Vacate{}, 2);
  test.order(Join{8}, 3);
  EXPECT_THAT(test.game.take_printed(), ElementsAre("join 7", "join 8", "sell gun", "choice 8"));
}

TEST(ScriptCalls, ChangeTheHealthOfTheLivingAndSoOfTheirChildren) {
  ScriptedGame test(R"(
    script.on_wave(function() game.modify_enemies{ health = 2 } end)
    script.on_deaths(function(deaths) game.spawn{ kind = "soldier", at_each = deaths } end))",
                    {wave_of(kSoldier, 1, 0.1F)});
  test.order(Build{kGun, {24, 18}});
  test.order(Start{});
  test.run(2);
  EXPECT_EQ(test.soldiers().at(0).health, 40);
  ASSERT_TRUE(test.run_until([&] { return test.state().totals.kills == 1; }, 20));
  EXPECT_EQ(test.soldiers().at(0).health, 40);
}

TEST(ScriptChoices, AreAnsweredByTheirOwnSeatOrTimeOut) {
  ScriptedGame test(
      at_the_start("game.offer{ options = { { title = 'a' }, { title = 'b' } }, timeout_s = 2 }") +
      "script.on_choice(function(c) game.pay{ player = c.player, credits = 10 * c.option } end)");
  test.order(Start{});
  ASSERT_EQ(test.display().choices.size(), 2);
  const std::uint32_t id = test.display().choices[0].id;
  EXPECT_EQ(test.order(Choose{id, 1}, 1).refusal, Refusal::no_such_choice);
  EXPECT_EQ(test.order(Choose{id, 2}).refusal, Refusal::no_such_choice);
  EXPECT_THAT(test.order_all({{0, 1, Choose{id, 1}}, {0, 2, Choose{id, 0}}}),
              ElementsAre(Refusal::none, Refusal::no_such_choice));
  EXPECT_EQ(test.gain(0), 20);
  EXPECT_EQ(test.gain(1), 0);
  test.run(to_ticks(2));
  EXPECT_EQ(test.gain(1), 10);
  EXPECT_THAT(test.display().choices, IsEmpty());
}

TEST(ScriptChoices, ThatPileUpEndTheOldest) {
  ScriptedGame test(R"(
    script.set_timer{ name = "t", every_s = 0 }
    script.on_timer(function() game.offer{ player = 1, options = { { title = 'a' }, { title = 'b' } } } end)
    script.on_choice(function() game.pay(1) end))");
  test.run(100);
  EXPECT_EQ(test.display().choices.size(), kMaxChoicesPerSeat + 1);
  EXPECT_EQ(test.gain(0), 101 - (kMaxChoicesPerSeat + 1));
}

TEST(ScriptCalls, PayOnlySeatedPlayersAndNeverBelowNothing) {
  ScriptedGame test(at_the_start(R"(
    game.pay(5) game.pay{ player = 3, credits = 9 } game.pay{ player = 2, credits = -1e6 }
    for _, player in ipairs(game.players()) do print(player.number, player.credits) end)"));
  test.order(Start{});
  EXPECT_THAT(test.game.take_printed(), ElementsAre("1 100005", "2 0"));
  test.order(Join{}, 2);
  EXPECT_EQ(test.gain(2), 0);
}

TEST(ScriptCalls, SpawnWhereAndWhenTheyAreTold) {
  ScriptedGame test(at_the_start(R"(
    game.spawn{ kind = "soldier", count = 30, at = { x = 50, z = 10 }, spread_s = 1, health_scale = 2 }
    game.spawn{ kind = "tank", at = { x = 40, z = 55 } }
    script.set_timer{ name = "t", after_s = 1 })") +
                    R"(
    script.on_timer(function()
      local tank = game.find_vehicles{ at = { x = 40, z = 55 }, radius_m = 8 }[1]
      print(game.count_enemies{ kind = "soldier", at = { x = 50, z = 10 }, radius_m = 9 },
            game.count_enemies(), game.status().enemies, tank.kind, tank.health)
    end))");
  test.order(Start{});
  test.run(14);
  EXPECT_EQ(std::ranges::count(test.soldiers(), 40, &Soldier::max_health), 15);
  test.run(20);
  EXPECT_THAT(test.game.take_printed(), ElementsAre("30 31 31 tank 1.0"));
  EXPECT_THAT(test.state().mode.reinforcements, IsEmpty());
}

TEST(ScriptCalls, DescribeTheMap) {
  ScriptedGame test(at_the_start(R"(
    local map, middle = game.map(), game.route_point{ spawn = 1, share = 0.5 }
    print(map.width_m, map.depth_m, map.base.x, #map.spawns, map.spawns[1].x)
    print(math.abs(middle.x - 48) < 3, math.abs(middle.z - 33) < 1))"));
  test.order(Start{});
  EXPECT_THAT(test.game.take_printed(), ElementsAre("96.0 64.0 87.0 1 9.0", "true true"));
}

TEST(ScriptCalls, ChangeEnemiesAndComingWavesAlsoAfterARestore) {
  Wave later = wave_of(kSoldier, 1);
  later.start_s = 1;
  ScriptedGame test(at_the_start(R"(
    game.set_wave{ wave = 1, enemies = { soldier = 3 } }
    game.set_wave{ wave = 1, message = "Hello" }
    game.modify_enemies{ health = 2, speed = 0.25 }
    game.modify_enemies{ kind = "soldier", health = 1.5 })") +
                        "script.on_wave(function() print(pcall(game.set_wave, { wave = 1 })) end)",
                    {later});
  test.order(Start{});
  test.edit([](State& /*state*/) {});
  ASSERT_TRUE(test.run_until([&] { return !test.game.messages().empty(); }, 2));
  EXPECT_EQ(test.game.messages()[0], "Hello");
  test.run(to_ticks(3));
  ASSERT_EQ(test.soldiers().size(), 3);
  EXPECT_EQ(test.soldiers()[0].max_health, 60);
  EXPECT_NEAR(length(test.soldiers()[0].velocity), 0.9, 0.15);
  EXPECT_THAT(test.game.take_printed(), ElementsAre(HasSubstr("wave 1 has begun already")));
}

TEST(ScriptCalls, BoostTowersByKindPlayerAndId) {
  ScriptedGame test(at_the_start(R"(
    game.modify_towers{ kind = "gun", damage = 2 }
    game.modify_towers{ player = 2, damage = 3, range = 1.5 }
    game.modify_towers{ id = game.find_structures("cannon")[1].id, rate = 4 })"));
  const EntityId gun = test.order(Build{kGun, {20, 5}}).structure;
  const EntityId cannon = test.order(Build{kCannon, {22, 5}}).structure;
  test.order(Start{});
  const EntityId later_gun = test.order(Build{kGun, {24, 5}}, 1).structure;
  EXPECT_EQ(test.game.boosts().of(gun), (Boost{2, 1, 1}));
  EXPECT_EQ(test.game.boosts().of(later_gun), (Boost{6, 1.5, 1}));
  EXPECT_EQ(test.game.boosts().of(cannon), (Boost{1, 1, 4}));
  test.order(Sell{cannon});
  EXPECT_THAT(test.state().mode.modifiers.single_towers, IsEmpty());
}

TEST(ScriptCalls, EndTheMatchOrTheBase) {
  ScriptedGame won(at_the_start("game.finish{ won = true, text = 'Done' } game.finish(false)"));
  won.order(Start{});
  EXPECT_EQ(won.state().progress.phase, Phase::won);
  EXPECT_EQ(won.display().ending, "Done");

  ScriptedGame lost(at_the_start("game.add_base_health(9) game.add_base_health(-100000)"));
  lost.order(Start{});
  lost.run(1);
  EXPECT_EQ(lost.state().progress.phase, Phase::lost);
}

TEST(ScriptedClear, IsNotWonWhileTheScriptSendsMore) {
  ScriptedGame test(R"(
    script.on_cleared(function() if storage.deaths == 1 then game.spawn("soldier") end end)
    script.on_deaths(function()
      storage.deaths = (storage.deaths or 0) + 1
      if storage.deaths == 2 then game.spawn("soldier") end
    end))",
                    {wave_of(kSoldier, 1, 0.1F)}, Goal::clear);
  test.order(Build{kGun, kBesideTheRoute});
  test.order(Start{});
  ASSERT_TRUE(test.run_until([&] { return test.state().progress.over(); }, 60));
  EXPECT_EQ(test.state().progress.phase, Phase::won);
  EXPECT_EQ(test.state().totals.kills, 3);
}

TEST(ScriptError, EndsTheMatchAndUndoesItsTickAndSurvivesARestore) {
  ScriptedGame test(
      at_the_start("game.pay(5) game.announce('x') game.finish(true)\nerror('oops')"));
  test.order(Start{});
  EXPECT_THAT(test.game.messages(), IsEmpty());
  test.edit([](State& /*state*/) {});
  test.run(3);
  EXPECT_EQ(test.state().progress.phase, Phase::lost);
  EXPECT_EQ(test.display().failure.message, "test.lua:2: oops");
  EXPECT_EQ(test.gain(0), 0);
}

TEST(ScriptError, AtTheTopLevelEndsTheMatchInItsFirstTick) {
  const ScriptedGame test("error('not with this seed')");
  EXPECT_TRUE(test.state().progress.over());
  EXPECT_EQ(test.display().failure.message, "test.lua:1: not with this seed");
}

TEST(ScriptLimits, AreErrorsThatNameTheCall) {
  const auto error_of = [](const std::string& call) {
    ScriptedGame test(at_the_start("for i = 1, 300 do " + call + " end"));
    test.order(Start{});
    return test.display().failure.message;
  };
  EXPECT_EQ(error_of("game.set_objective{ name = 'o' .. i, text = '' }"),
            "test.lua:1: game.set_objective: there can be 8 at once");
  EXPECT_EQ(error_of("game.set_area{ name = 'a' .. i, at = { x = 1, z = 1 }, radius_m = 1 }"),
            "test.lua:1: game.set_area: there can be 16 at once");
  EXPECT_THAT(error_of("game.spawn('soldier')"), HasSubstr("256 earlier calls"));
  EXPECT_THAT(error_of("game.spawn('solider')"), HasSubstr(R"(did you mean "soldier"?)"));
  EXPECT_EQ(error_of("game.announce('a') game.modify_enemies{ health = 100, bounty = 100 }"), "");
}

TEST(ScriptState, IsHashedAndIsCheckedInACheckpoint) {
  const auto hash_with = [](const std::string& lua) { return ScriptedGame(lua).game.state_hash(); };
  EXPECT_NE(hash_with("storage.x = 1"), hash_with("storage.x = 2"));
  EXPECT_EQ(hash_with("storage.a, storage.b = 1, 2"), hash_with("storage.b = 2 storage.a = 1"));

  ScriptedGame test("");
  Checkpoint checkpoint = test.game.save();
  checkpoint.state.mode.reinforcements.push_back({.kind = 9});
  EXPECT_FALSE(test.game.restore(checkpoint));
}

// It uses every part of the mode's state.
const std::string kStoredScript = R"(
  script.on_start(function()
    storage.word = "kept"
    game.modify_towers{ damage = 2 }
    game.modify_towers{ player = 1, range = 3 }
    game.modify_towers{ id = 1, rate = 4 }
    game.modify_enemies{ health = 5 }
    game.set_wave{ wave = 1, enemies = { soldier = 6 }, message = "Wave" }
    game.spawn{ kind = "soldier", count = 7, at = { x = 50, z = 5 }, spread_s = 1 }
    game.set_objective{ name = "o", text = "Objective", progress = 0.5 }
    game.set_area{ name = "a", label = "Area", at = { x = 9, z = 9 }, radius_m = 8 }
    game.offer{ player = 1, options = { { title = "A" }, { title = "B", text = "b" } } }
    script.set_timer{ name = "t", after_s = 3 }
  end)
  script.on_choice(function(choice) print(choice.title) end)
  script.on_timer(function() print(storage.word) end))";
constexpr const char* kStoredMode = "tests/games/defense/fixtures/checkpoint_v4_scripted.bin";

ScriptedGame game_of_the_fixture() { return ScriptedGame(kStoredScript, {{.start_s = 1}}); }

TEST(ScriptState, AStoredModeStillLoads) {
  ScriptedGame test = game_of_the_fixture();
  const std::string file = read_file(kStoredMode, kMebibyte).value();
  ASSERT_TRUE(test.game.restore(decode_checkpoint(game::Bytes(file.begin(), file.end())).value()));
  EXPECT_EQ(test.display().objectives.at(0), (Objective{"o", "Objective", 0.5F}));
  EXPECT_EQ(test.display().areas.at(0).radius_m, 8);
  test.order(Choose{1, 1});
  EXPECT_EQ(test.game.boosts().of(1), (Boost{2, 3, 4}));
  test.run(to_ticks(3));
  EXPECT_EQ(std::ranges::count(test.soldiers(), 100, &Soldier::max_health), 6 + 7);
  EXPECT_THAT(test.game.take_printed(), ElementsAre("B", "kept"));
}

// A released fixture is never written again.
TEST(ScriptState, DISABLED_WriteTheFixture) {
  ScriptedGame test = game_of_the_fixture();
  test.order(Build{kGun, {44, 30}});
  test.order(Start{});
  const game::Bytes bytes = encode(test.game.save());
  EXPECT_TRUE(write_file(kStoredMode, std::string(bytes.begin(), bytes.end())));
}

}  // namespace
}  // namespace redoubt::defense
