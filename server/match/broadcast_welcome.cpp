#include "server/match/broadcast_welcome.hpp"

#include <fmt/format.h>

#include "protocol/finish.hpp"
#include "server/match/on_the_wire.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::match {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

// Far more than the rules, the names and the tables' own bytes come to.
constexpr std::size_t kBytesBesideGeometry = std::size_t{1024} * 1024;
constexpr std::size_t kBytesPerProp = 48;  // besides its model's name, which is shared

template <class T, class Convert>
auto converted(const std::vector<T>& items, Convert convert) {
  std::vector<decltype(convert(items.front()))> out;
  out.reserve(items.size());
  for (const T& item : items) out.push_back(convert(item));
  return out;
}

std::size_t geometry_bytes(const game::Level& level) {
  const terrain::Terrain& terrain = *level.terrain;
  return (terrain.ground.heights_m.size() * sizeof(float)) +
         ((terrain.mesh.vertices.size() + level.spawns.size()) * sizeof(wire::Vec3)) +
         (terrain.mesh.triangles.size() * 3 * sizeof(std::uint32_t)) +
         ((terrain.blocks.size() + level.dressing.no_build.size()) * sizeof(wire::Box)) +
         (level.dressing.props.size() * kBytesPerProp);
}

flatbuffers::Offset<wire::MapInfo> map_info(Builder& builder, const game::Level& level) {
  const terrain::Terrain& terrain = *level.terrain;
  const terrain::HeightGrid& ground = terrain.ground;
  const auto heights = wire::CreateHeightGridDirect(builder, ground.columns, ground.rows,
                                                    ground.spacing_m, &ground.heights_m);
  const auto vertices = converted(terrain.mesh.vertices, [](Vec3 v) { return on_the_wire(v); });
  std::vector<std::uint32_t> indices;
  indices.reserve(terrain.mesh.triangles.size() * 3);
  for (const auto& corners : terrain.mesh.triangles) {
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  const auto box = [](const Box& b) { return wire::Box(on_the_wire(b.min), on_the_wire(b.max)); };
  const auto blocks = converted(terrain.blocks, box);
  const auto no_build = converted(level.dressing.no_build, box);
  const auto props = converted(level.dressing.props, [&](const terrain::Prop& prop) {
    const wire::Vec3 at = on_the_wire(prop.at);
    return wire::CreateProp(builder, builder.CreateSharedString(prop.model), &at, prop.turn_degrees,
                            prop.scale);
  });
  const auto spawns =
      converted(level.spawns, [](const game::Spawn& spawn) { return on_the_wire(spawn.at); });
  const wire::Vec3 base = on_the_wire(level.base);
  return wire::CreateMapInfoDirect(builder, level.name.c_str(), terrain.size_m.x, terrain.size_m.z,
                                   heights, &vertices, &indices, &blocks, &base, game::kBaseRadiusM,
                                   &spawns, game::kSpawnRadiusM, kCellM, kPartitionM, &no_build,
                                   &props, level.dressing.theme.c_str());
}

flatbuffers::Offset<wire::RulesInfo> rules_info(Builder& builder, const game::Rules& rules,
                                                game::Difficulty difficulty) {
  const auto starts = converted(rules.waves, [](const game::Wave& wave) { return wave.start_s; });
  const auto enemies = converted(rules.enemies, [&](const game::EnemyKind& kind) {
    return wire::CreateEnemyKindDirect(builder, kind.name.c_str(), on_the_wire(kind.gait),
                                       kind.model.c_str(), kind.hint.c_str());
  });
  const auto structures = converted(rules.structures, [&](const game::StructureKind& kind) {
    return wire::CreateStructureKindDirect(
        builder, kind.name.c_str(), kind.cost, kind.height_m, on_the_wire(kind.weapon), kind.damage,
        kind.range_m, kind.min_range_m, kind.reload_s, kind.blast_radius_m, kind.model.c_str(),
        kind.hint.c_str(), on_the_wire(kind.targets), kind.level, kind.upgrade, kind.worth(),
        kind.slow);
  });
  return wire::CreateRulesInfoDirect(
      builder, rules.name.c_str(), rules.duration_s, rules.base_health, &starts, &enemies,
      &structures, on_the_wire(rules.goal), on_the_wire(difficulty), rules.refund_share);
}

}  // namespace

Result<SharedMessage> make_welcome(const game::Level& level, const game::Rules& rules,
                                   const Greeting& greeting) {
  constexpr std::size_t kMaxGeometryBytes = wire::kMaxServerMessageBytes - kBytesBesideGeometry;
  const std::size_t geometry = geometry_bytes(level);
  if (geometry > kMaxGeometryBytes) {
    return fail(level.name,
                fmt::format("the map's geometry takes {} bytes, and a client can be sent {}",
                            geometry, kMaxGeometryBytes),
                "use a coarser height grid or fewer triangles");
  }

  Builder builder(geometry + 4096);
  const auto map = map_info(builder, level);
  const auto rule_set = rules_info(builder, rules, greeting.difficulty);
  const auto match_id = builder.CreateString(std::string(greeting.match_id));
  const auto invite_url = builder.CreateString(std::string(greeting.invite_url));
  const auto token = builder.CreateString(std::string(greeting.token));
  const auto welcome = wire::CreateWelcome(
      builder, wire::kProtocolVersion, match_id, greeting.player, kTicksPerSecond,
      replication::kTicksPerSnapshot, invite_url, map, rule_set, token, greeting.last_sequence);
  return wire::finish_server_message(builder, welcome);
}

}  // namespace redoubt::match
