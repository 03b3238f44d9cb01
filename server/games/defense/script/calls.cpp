#include "server/games/defense/script/calls.hpp"

#include <algorithm>
#include <iterator>

#include "server/games/defense/crowd/search.hpp"

namespace redoubt::defense {

const std::vector<Call>& script_calls() {
  static const std::vector<Call> kCalls = [] {
    std::vector<Call> calls = query_calls();
    std::ranges::move(enemy_calls(), std::back_inserter(calls));
    std::ranges::move(player_calls(), std::back_inserter(calls));
    return calls;
  }();
  return kCalls;
}

Vec3 read_point(const Level& level, const Arguments& point) {
  constexpr Range kMetres{-1e5, 1e5};
  const terrain::Terrain& terrain = *level.terrain;
  const Vec2 at{std::clamp(point.number("x", kMetres), 0.0F, terrain.size_m.x),
                std::clamp(point.number("z", kMetres), 0.0F, terrain.size_m.z)};
  const float ground_y = terrain.ground.empty() ? level.base.y : terrain.ground.height_at(at);
  return at_height(at, point.number("y", kMetres, ground_y));
}

std::optional<KindId> read_kind(const Arguments& arguments, const std::vector<std::string>& names) {
  if (!arguments.has("kind")) return std::nullopt;
  return static_cast<KindId>(arguments.choice("kind", names));
}

float scaled(float value, float factor) { return std::clamp(value * factor, 1e-3F, 1e4F); }

script::Record with_position(script::Record record, Vec3 position) {
  record.insert(record.end(), {{"x", position.x}, {"y", position.y}, {"z", position.z}});
  return record;
}

script::Record describe(const Rules& rules, const Structure& structure) {
  const StructureKind& kind = rules.structures[structure.kind];
  return with_position({{"id", structure.id},
                        {"kind", rules.structures[rules.built_as(structure.kind)].name},
                        {"name", kind.name},
                        {"level", kind.level},
                        {"player", structure.is_abandoned() ? Value() : Value(structure.owner + 1)},
                        {"health", std::max(0.0F, structure.health / kind.health)}},
                       at_height(centre_of(structure.cell), structure.y));
}

script::Record describe(const Players& players, std::size_t seat) {
  const Player& player = players.seats[seat];
  return {{"number", seat + 1},
          {"id", player_id(players, seat)},
          {"credits", player.credits},
          {"kills", player.kills}};
}

std::uint32_t player_id(const Players& players, std::size_t seat) {
  const ParticipantId holder = players.seats[seat].holder.id;
  return holder != kNobody ? holder : kFirstSeatId + static_cast<std::uint32_t>(seat);
}

std::uint32_t count_enemies(const ScriptContext& context, std::optional<KindId> kind,
                            Circle circle) {
  std::uint32_t count = 0;
  const auto consider = [&](KindId its_kind, Vec3 at) {
    count += its_kind == kind.value_or(its_kind) && circle.contains(flat(at)) ? 1 : 0;
  };
  context.setup.level->grid.for_each_near(circle.centre, circle.radius_m, [&](PartitionId id) {
    const PartitionSoldiers& soldiers = context.horde.partitions[id];
    for (const std::uint32_t row :
         find_rows(soldiers.points(), Area::inside, circle.centre, circle.radius_m))
      consider(soldiers.kind[row], soldiers.position(row));
  });
  for (std::size_t row = 0; row < context.bodies.size(); ++row) {
    const Actor& actor = context.bodies.actors[row];
    if (actor.is_living_enemy()) consider(actor.kind, context.bodies.rigid[row].position);
  }
  return count;
}

}  // namespace redoubt::defense
