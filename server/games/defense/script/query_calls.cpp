// The calls that look at the match, and change nothing.
#include <algorithm>
#include <array>

#include "server/games/defense/crowd/lone_walk.hpp"
#include "server/games/defense/script/calls.hpp"

namespace redoubt::defense {
namespace {

// What these cost of the script's budget. Looking through a list is far quicker than Lua.
constexpr std::size_t kInstructionsPerResult = 40;
constexpr std::size_t kRowsPerInstruction = 8;

// The whole map, unless `at` and `radius_m` are given.
Circle read_circle(const ScriptContext& context, const Arguments& arguments) {
  constexpr float kEverywhereM = 1e6F;
  if (!arguments.has("at") && !arguments.has("radius_m")) return {{}, kEverywhereM};
  return {flat(read_point(*context.setup.level, arguments.table("at"))),
          arguments.number("radius_m", {0, kEverywhereM})};
}

Value get_status(ScriptContext& context, const Arguments& /*arguments*/) {
  static constexpr std::array kDifficulties{"normal", "easy", "hard"};
  const Progress& progress = context.progress;
  const auto difficulty = static_cast<std::size_t>(context.setup.difficulty);
  return script::Record{{"started", progress.phase != Phase::preparing},
                        {"seconds", static_cast<double>(progress.elapsed) / kTicksPerSecond},
                        {"wave", progress.wave},
                        {"waves", context.setup.rules->waves.size()},
                        {"base_health", progress.base_health},
                        {"enemies", context.totals.alive()},
                        {"difficulty", std::string(kDifficulties.at(difficulty))}};
}

Value get_map(ScriptContext& context, const Arguments& arguments) {
  const Level& level = *context.setup.level;
  arguments.charge(level.spawns.size() * kInstructionsPerResult);
  script::List spawns;
  spawns.reserve(level.spawns.size());
  for (const Spawn& spawn : level.spawns) spawns.emplace_back(with_position({}, spawn.at));
  return script::Record{{"width_m", level.terrain->size_m.x},
                        {"depth_m", level.terrain->size_m.z},
                        {"base", with_position({}, level.base)},
                        {"spawns", std::move(spawns)}};
}

Value get_route_point(ScriptContext& context, const Arguments& arguments) {
  constexpr float kSpeedMps = 6;
  constexpr std::size_t kInstructionsPerPoint = 20;
  const Level& level = *context.setup.level;
  const auto number = arguments.integer<std::size_t>("spawn", {1, kMaxSpawnNumber});
  const float share = arguments.number("share", {0, 1});
  const Vec3 spawn = level.spawns[(number - 1) % level.spawns.size()].at;
  const nav::Routes& routes = context.routes.foot;
  const std::optional<nav::Place> start = routes.mesh.locate(spawn);
  const std::optional<nav::Place> base = routes.mesh.locate(level.base);
  if (!start || !base) return with_position({}, spawn);

  const Walk walk = walk_alone(routes.mesh, routes.field, *start, *base, kSpeedMps);
  arguments.charge(walk.points.size() * kInstructionsPerPoint);
  const auto i = static_cast<std::size_t>(share * static_cast<float>(walk.points.size() - 1));
  return with_position({}, at_height(walk.points[i], walk.heights[i]));
}

Value get_players(ScriptContext& context, const Arguments& /*arguments*/) {
  script::List found;
  for (std::size_t seat = 0; seat < context.players.seats.size(); ++seat) {
    if (context.players.seats[seat].seated) found.emplace_back(describe(context.players, seat));
  }
  return found;
}

Value find_structures(ScriptContext& context, const Arguments& arguments) {
  const Rules& rules = *context.setup.rules;
  const std::optional<KindId> kind = read_kind(arguments, context.names.structures);
  const Circle circle = read_circle(context, arguments);
  arguments.charge(context.structures.list.size() / kRowsPerInstruction);
  script::List found;
  for (const Structure& structure : context.structures.list) {
    if (kind && rules.built_as(structure.kind) != *kind) continue;
    if (!circle.contains(centre_of(structure.cell))) continue;
    arguments.charge(kInstructionsPerResult);
    found.emplace_back(describe(rules, structure));
  }
  return found;
}

Value find_vehicles(ScriptContext& context, const Arguments& arguments) {
  const std::optional<KindId> kind = read_kind(arguments, context.names.enemies);
  const Circle circle = read_circle(context, arguments);
  arguments.charge(context.bodies.size() / kRowsPerInstruction);
  script::List found;
  for (std::size_t row = 0; row < context.bodies.size(); ++row) {
    const Actor& actor = context.bodies.actors[row];
    const physics::Body& body = context.bodies.rigid[row];
    if (actor.role != Role::vehicle || actor.health <= 0 || (kind && actor.kind != *kind)) continue;
    if (!circle.contains(flat(body.position))) continue;
    arguments.charge(kInstructionsPerResult);
    found.emplace_back(with_position({{"id", body.id},
                                      {"kind", context.names.enemies[actor.kind]},
                                      {"health", actor.health / actor.max_health}},
                                     body.position));
  }
  return found;
}

Value get_enemy_count(ScriptContext& context, const Arguments& arguments) {
  const std::optional<KindId> kind = read_kind(arguments, context.names.enemies);
  const Circle circle = read_circle(context, arguments);
  std::size_t rows = context.bodies.size();
  context.setup.level->grid.for_each_near(circle.centre, circle.radius_m, [&](PartitionId id) {
    rows += context.horde.partitions[id].size() + kRowsPerInstruction;
  });
  arguments.charge(rows / kRowsPerInstruction);
  return count_enemies(context, kind, circle);
}

}  // namespace

std::vector<Call> query_calls() {
  return {{{"status", {}}, get_status},
          {{"map", {}}, get_map},
          {{"route_point", {"spawn", "share"}}, get_route_point},
          {{"players", {}}, get_players},
          {{"find_structures", {"kind", "at", "radius_m"}}, find_structures},
          {{"find_vehicles", {"kind", "at", "radius_m"}}, find_vehicles},
          {{"count_enemies", {"kind", "at", "radius_m"}}, get_enemy_count}};
}

}  // namespace redoubt::defense
