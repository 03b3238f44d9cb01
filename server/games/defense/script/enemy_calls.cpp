// The calls that send enemies, or change them.
#include <fmt/format.h>

#include <algorithm>

#include "server/games/defense/script/calls.hpp"

namespace redoubt::defense {
namespace {

constexpr Range kHealthScaleRange{0.01, 1000};
constexpr std::size_t kMaxSplitsPerTick = 16;

void spawn_at_deaths(ScriptContext& context, const Arguments& arguments, KindId kind) {
  const Split split{
      static_cast<KindId>(arguments.table("at_each").choice("kind", context.names.enemies)),
      {kind, arguments.integer<std::uint32_t>("count", {0, kMaxChildren}, 1)},
      arguments.number("health_scale", kHealthScaleRange, 1)};
  if (arguments.has("spread_s")) arguments.reject("spread_s has no effect with at_each");
  if (context.setup.rules->enemies[kind].gait != Gait::foot)
    arguments.reject("only enemies on foot can be sent with at_each");
  if (context.splits.list.size() >= kMaxSplitsPerTick)
    arguments.reject(fmt::format("at_each can be used {} times in a tick", kMaxSplitsPerTick));
  context.splits.list.push_back(split);
}

Value spawn_call(ScriptContext& context, const Arguments& arguments) {
  const auto kind = static_cast<KindId>(arguments.choice("kind", context.names.enemies));
  const auto places = {"at", "at_each", "spawn"};
  if (std::ranges::count_if(places, [&](const char* key) { return arguments.has(key); }) > 1)
    arguments.reject("give only one of at, at_each and spawn");
  if (arguments.has("at_each")) {
    spawn_at_deaths(context, arguments, kind);
    return {};
  }
  Reinforcement order{
      .kind = kind,
      .health_scale = arguments.number("health_scale", kHealthScaleRange, 1),
      .count = arguments.integer<std::uint32_t>("count", {0, kMaxEnemies}, 1),
      .spread = std::max<Tick>(1, to_ticks(arguments.number("spread_s", {0, 86'400}, 0))),
      .spawn = arguments.integer<std::uint8_t>("spawn", {1, kMaxSpawnNumber}, kEverySpawn),
      .has_point = arguments.has("at")};
  if (order.has_point) order.point = read_point(*context.setup.level, arguments.table("at"));
  if (context.mode.reinforcements.size() >= kMaxReinforcements) {
    arguments.reject(fmt::format("the enemies of {} earlier calls are still waiting to enter",
                                 kMaxReinforcements));
  }
  if (order.count == 0) return {};
  context.mode.reinforcements.push_back(order);
  context.mode.reported.has_sent_enemies = true;
  return {};
}

std::vector<WaveGroup> read_wave_groups(const Arguments& counts,
                                        const std::vector<std::string>& names) {
  std::vector<WaveGroup> groups;
  for (std::size_t kind = 0; kind < names.size(); ++kind) {
    const auto count = counts.integer<std::uint32_t>(names[kind].c_str(), {0, kMaxEnemies}, 0);
    if (count > 0) groups.push_back({static_cast<KindId>(kind), count});
  }
  return groups;
}

Value set_wave(ScriptContext& context, const Arguments& arguments) {
  const std::vector<Wave>& waves = context.setup.rules->waves;
  const auto number =
      arguments.integer<std::uint32_t>("wave", {1, static_cast<double>(waves.size())});
  if (number <= context.progress.wave)
    arguments.reject(fmt::format("wave {} has begun already", number));
  std::vector<WaveChange>& changes = context.mode.modifiers.waves;
  const auto earlier = std::ranges::find(changes, number - 1, &WaveChange::wave);
  const Wave& wave = waves[number - 1];
  WaveChange change =
      earlier != changes.end()
          ? *earlier
          : WaveChange{number - 1, wave.groups, wave.health_scale, wave.spawn, wave.message};

  const std::vector<std::string>& names = context.names.enemies;
  if (arguments.has("enemies"))
    change.groups = read_wave_groups(arguments.table("enemies", names), names);
  change.health_scale = arguments.number("health_scale", kHealthScaleRange, change.health_scale);
  change.spawn = arguments.integer<std::uint8_t>("spawn", {1, kMaxSpawnNumber}, change.spawn);
  change.message = arguments.text("message", kMaxTextBytes, change.message);
  (earlier != changes.end() ? *earlier : changes.emplace_back()) = std::move(change);
  context.has_changed_rules = true;
  return {};
}

Value modify_enemies(ScriptContext& context, const Arguments& arguments) {
  constexpr float kMostArmour = 1e6F;
  const std::optional<KindId> kind = read_kind(arguments, context.names.enemies);
  const EnemyChange by{
      arguments.number("health", kFactorRange, 1), arguments.number("speed", kFactorRange, 1),
      arguments.number("damage", kFactorRange, 1), arguments.number("bounty", kFactorRange, 1),
      arguments.number("add_armour", {-kMostArmour, kMostArmour}, 0)};
  std::vector<EnemyChange>& changes = context.mode.modifiers.enemies;
  changes.resize(context.names.enemies.size());
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (kind && i != *kind) continue;
    const EnemyChange was = changes[i];
    changes[i] = {scaled(was.health, by.health), scaled(was.speed, by.speed),
                  scaled(was.damage, by.damage), scaled(was.bounty, by.bounty),
                  std::clamp(was.added_armour + by.added_armour, -kMostArmour, kMostArmour)};
  }
  context.has_changed_rules = true;
  return {};
}

}  // namespace

std::vector<Call> enemy_calls() {
  return {{{"spawn", {"kind", "count", "at", "at_each", "spawn", "spread_s", "health_scale"}},
           spawn_call},
          {{"set_wave", {"wave", "enemies", "health_scale", "spawn", "message"}}, set_wave},
          {{"modify_enemies", {"kind", "health", "speed", "damage", "bounty", "add_armour"}},
           modify_enemies}};
}

}  // namespace redoubt::defense
