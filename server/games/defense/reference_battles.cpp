#include "server/games/defense/reference_battles.hpp"

#include <cmath>
#include <memory>
#include <string_view>
#include <utility>

namespace redoubt::defense {
namespace {

constexpr KindId kSoldier = 0;
constexpr KindId kTank = 1;
constexpr KindId kFlyer = 2;

constexpr KindId kGun = 0;
constexpr KindId kCannon = 1;
constexpr KindId kFlame = 2;
constexpr KindId kFrost = 3;
constexpr KindId kWall = 4;
constexpr KindId kBetterGun = 5;

// Enemies go west, from the second physics world into the first and through three partitions. The
// route from the first spawn leads over a ridge of triangles, and a block stands in the other.
terrain::Map make_map() {
  constexpr int kColumns = 39;
  constexpr int kRows = 13;
  terrain::Map map{.name = "reference",
                   .base = terrain::Marker{{26, 12}},
                   .spawns = {{{70, 6}}, {{70, 18}}},
                   .dressing = {.enemy_health = 1.1F}};
  map.terrain = {.size_m = {76, 24}, .ground = {kColumns, kRows, 2}};
  for (int i = 0; i < kColumns * kRows; ++i) {
    map.terrain.ground.heights_m.push_back(0.1F * std::sin(static_cast<float>(i)));
  }
  map.terrain.mesh = {
      .vertices = {{54, 0, 1}, {54, 0, 12}, {59, 1, 1}, {59, 1, 12}, {64, 0, 1}, {64, 0, 12}},
      .triangles = {{0, 1, 3}, {0, 3, 2}, {2, 3, 5}, {2, 5, 4}}};
  map.terrain.blocks = {{{48, -1, 16}, {50, 3, 19}}};
  return map;
}

std::vector<EnemyKind> enemy_kinds() {
  return {{.health = 30, .speed_mps = 8, .bounty = 1, .damage = 10, .reload_s = 0.3F},
          {.gait = Gait::vehicle,
           .health = 24,
           .armour = 2,
           .speed_mps = 9,
           .bounty = 7,
           .base_damage = 5,
           .damage = 8,
           .range_m = 9,
           .reload_s = 0.5F},
          {.gait = Gait::flyer, .health = 20, .speed_mps = 11, .bounty = 3, .base_damage = 2}};
}

std::vector<StructureKind> structure_kinds() {
  const StructureKind gun{.cost = 20,
                          .health = 300,
                          .weapon = Weapon::gun,
                          .damage = 12,
                          .range_m = 16,
                          .reload_s = 0.4F,
                          .targets = Targets::both,
                          .upgrades = {kBetterGun}};
  StructureKind better_gun = gun;
  better_gun.damage = 25;
  better_gun.level = 1;
  better_gun.upgrades.clear();
  better_gun.first_level = kGun;
  better_gun.paid_before = gun.cost;
  return {gun,
          {.cost = 50,
           .health = 300,
           .weapon = Weapon::cannon,
           .damage = 20,
           .range_m = 30,
           .min_range_m = 4,
           .blast_radius_m = 4,
           .blast_speed_mps = 6},
          {.cost = 30,
           .health = 300,
           .weapon = Weapon::flame,
           .damage = 6,
           .range_m = 9,
           .reload_s = 0.5F,
           .blast_radius_m = 2},
          {.cost = 30, .health = 300, .weapon = Weapon::frost, .range_m = 7, .slow = 0.3F},
          {.cost = 2, .health = 40},
          better_gun};
}

Rules make_rules(Goal goal, std::vector<Wave> waves) {
  return {.duration_s = 0.1F,
          .base_health = 500,
          .starting_credits = 300,
          .health_per_extra_player = 0.1F,
          .wreck_lifetime_s = 4,
          .wreck_health = 30,
          .enemies = enemy_kinds(),
          .structures = structure_kinds(),
          .waves = std::move(waves),
          .goal = goal,
          .shared_bounty = goal == Goal::clear,
          .call_credits_per_s = 2,
          .patience_s = 3,
          .repeat_gap_s = 3};
}

// More tanks are due at once than the spawns have room for, so some wait.
std::vector<Wave> main_waves() {
  return {{.spread_s = 1, .groups = {{kSoldier, 50}}},
          {.start_s = 20,
           .spread_s = 0.1F,
           .health_scale = 0.9F,
           .groups = {{kTank, 9}, {kFlyer, 4}},
           .credits = 15},
          {.start_s = 22, .spread_s = 1, .health_scale = 1.2F, .groups = {{kSoldier, 10}}}};
}

// What is built in the first tick has the ids from 1 up, by player and then in this order.
std::vector<TimedCommand> main_script() {
  std::vector<TimedCommand> script;
  const auto add = [&](Tick tick, PlayerId player, const decltype(Command::action)& action) {
    script.push_back({tick, {player, static_cast<std::uint32_t>(script.size()), action}});
  };
  add(0, 0, Join{});
  add(0, 0, Build{kGun, {27, 11}});
  add(0, 0, Build{kGun, {26, 0}});
  add(0, 0, Build{kGun, {20, 11}});
  add(0, 0, Build{kCannon, {18, 0}});
  add(0, 0, Build{kFlame, {22, 0}});
  add(0, 0, Build{kFrost, {20, 3}});
  add(0, 1, Join{});
  add(0, 1, Build{kGun, {17, 11}});
  add(1, 0, Start{});
  add(2, 0, SetPriority{1, Priority::strongest});
  add(2, 0, SetPriority{2, Priority::weakest});
  add(2, 0, SetPriority{3, Priority::first});
  add(3, 1, Give{0, 25});
  add(4, 1, Build{kWall, {13, 6}});  // refused: it is on the base
  add(35, 0, CallWave{});
  add(50, 0, Upgrade{1});
  // These go up among the first wave, and shut some of it in.
  for (const Cell cell : {Cell{21, 5}, {23, 5}, {22, 4}, {22, 6}}) {
    add(120, 1, Build{kWall, cell});
  }
  add(150, 0, Sell{6});
  add(190, 0, Sell{5});  // refused: an enemy is overdue
  add(200, 1, Leave{});
  add(202, 1, Join{2});
  add(204, 1, Vacate{});
  add(206, 1, Join{3});
  add(208, 1, Give{0, 25});  // refused: these are a latecomer's starting credits
  add(210, 1, Retract{2});
  return script;
}

constexpr std::string_view kLua = R"(
script.on_start(function()
  game.set_wave{ wave = 1, enemies = { soldier = 6 }, spawn = 2, health_scale = 0.2 + math.random() / 9 }
  game.set_area{ name = "gate", at = game.route_point{ spawn = 2, share = 0.2 }, radius_m = 9 }
  game.offer{ player = 1, options = { { title = "a" }, { title = "b" } } }
  game.spawn{ kind = "flyer", at = { x = 60, z = 20 } }
  script.set_timer{ name = "end", after_s = 1.5 }
end)
script.on_choice(function(choice)
  game.modify_towers{ player = choice.player, damage = choice.option, rate = 1.7 }
  game.modify_enemies{ speed = 1.2, add_armour = 1 }
end)
script.on_deaths("soldier", function(deaths)
  storage[#storage + 1] = deaths.x ^ 1.5
  game.spawn{ kind = "runt", at_each = deaths }
end)
script.on_area(function(area) game.pay(area.enemies + area.towers) end)
script.on_timer(function() game.finish{ won = #storage > 0 } end)
)";

// It has splitting, an aura, a wall that blocks fire, and a script.
ReferenceBattle scripted_battle(Setup setup) {
  Rules rules = *setup.rules;
  rules.enemies.push_back({.name = "runt", .health = 5, .speed_mps = 4});
  rules.enemies[kSoldier].name = "soldier";
  rules.enemies[kSoldier].splits_into = {{static_cast<KindId>(rules.enemies.size() - 1), 2}};
  rules.enemies[kFlyer].name = "flyer";
  rules.structures[kWall].blocks_fire = true;
  rules.structures[kFrost].aura_radius_m = 6;
  rules.structures[kFrost].aura = {.damage = 1.5F, .range = 1.1F};
  rules.script = {"reference.lua", std::string(kLua)};
  setup.rules = std::make_shared<Rules>(std::move(rules));
  return {setup,
          50,
          {{0, {0, 0, Join{}}},
           {0, {0, 1, Build{kGun, {30, 11}}}},
           {0, {0, 2, Build{kFrost, {29, 11}}}},
           {0, {0, 3, Build{kWall, {32, 11}}}},
           {1, {0, 4, Start{}}},
           {2, {0, 5, Choose{1, 1}}}}};
}

}  // namespace

std::vector<ReferenceBattle> reference_battles() {
  SerialFork fork;
  const std::shared_ptr<const Level> level = bake_level(make_map(), fork).value();
  const auto setup = [&](Goal goal, std::vector<Wave> waves) {
    return Setup{.level = level,
                 .rules = std::make_shared<Rules>(make_rules(goal, std::move(waves))),
                 .difficulty = Difficulty::hard};
  };
  Setup steady = setup(Goal::survive, {});
  steady.load = SteadyLoad{.enemies = 40, .vehicles = 1, .props = 4};
  steady.physics_substeps = 2;
  const Wave weak_flyer{.spread_s = 0.1F, .health_scale = 0.1F, .groups = {{kFlyer, 1}}};
  const TimedCommand join{0, {0, 0, Join{}}};
  const TimedCommand start{0, {0, 1, Start{}}};
  const TimedCommand gun{0, {0, 2, Build{kGun, {37, 0}}}};
  return {{setup(Goal::endless, main_waves()), 10 * kTicksPerSecond, main_script()},
          {steady, 15, {}},
          {setup(Goal::clear, {weak_flyer}), 8, {join, start, gun}},
          {setup(Goal::survive, {weak_flyer}), 4, {join, start}},
          scripted_battle(setup(Goal::script, {weak_flyer}))};
}

void play(const ReferenceBattle& battle, const std::function<void(const Game&)>& after_tick,
          Publisher* publisher) {
  Game game(battle.setup, publisher);
  std::vector<Command> commands;
  for (Tick tick = 0; tick < battle.ticks; ++tick) {
    commands.clear();
    for (const TimedCommand& timed : battle.script) {
      if (timed.tick == tick) commands.push_back(timed.command);
    }
    game.tick(commands, engine::kSerial);
    after_tick(game);
  }
}

}  // namespace redoubt::defense
