#include "server/stream/welcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "protocol/finish.hpp"
#include "server/games/defense/wire/to_wire.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::stream {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using Bytes = std::vector<std::uint8_t>;

// Both parts of a Welcome are a multiple of this long, which keeps every value in them aligned.
constexpr std::size_t kAlignment = sizeof(flatbuffers::largest_scalar_t);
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

std::size_t geometry_bytes(const defense::Level& level) {
  const terrain::Terrain& terrain = *level.terrain;
  return (terrain.ground.heights_m.size() * sizeof(float)) +
         ((terrain.mesh.vertices.size() + level.spawns.size()) * sizeof(wire::Vec3)) +
         (terrain.mesh.triangles.size() * 3 * sizeof(std::uint32_t)) +
         ((terrain.blocks.size() + level.dressing.no_build.size()) * sizeof(wire::Box)) +
         (level.dressing.props.size() * kBytesPerProp);
}

flatbuffers::Offset<wire::MapInfo> map_info(Builder& builder, const defense::Level& level) {
  const terrain::Terrain& terrain = *level.terrain;
  const terrain::HeightGrid& ground = terrain.ground;
  const auto heights = wire::CreateHeightGridDirect(builder, ground.columns, ground.rows,
                                                    ground.spacing_m, &ground.heights_m);
  const auto vertices = converted(terrain.mesh.vertices, [](Vec3 v) { return defense::on_the_wire(v); });
  std::vector<std::uint32_t> indices;
  indices.reserve(terrain.mesh.triangles.size() * 3);
  for (const auto& corners : terrain.mesh.triangles) {
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  const auto box = [](const Box& b) { return wire::Box(defense::on_the_wire(b.min), defense::on_the_wire(b.max)); };
  const auto blocks = converted(terrain.blocks, box);
  const auto no_build = converted(level.dressing.no_build, box);
  const auto props = converted(level.dressing.props, [&](const terrain::Prop& prop) {
    const wire::Vec3 at = defense::on_the_wire(prop.at);
    return wire::CreateProp(builder, builder.CreateSharedString(prop.model), &at, prop.turn_degrees,
                            prop.scale);
  });
  const auto spawns =
      converted(level.spawns, [](const defense::Spawn& spawn) { return defense::on_the_wire(spawn.at); });
  const wire::Vec3 base = defense::on_the_wire(level.base);
  return wire::CreateMapInfoDirect(builder, level.name.c_str(), terrain.size_m.x, terrain.size_m.z,
                                   heights, &vertices, &indices, &blocks, &base, defense::kBaseRadiusM,
                                   &spawns, defense::kSpawnRadiusM, kCellM, kPartitionM, &no_build,
                                   &props, level.dressing.theme.c_str());
}

flatbuffers::Offset<wire::RulesInfo> rules_info(Builder& builder, const defense::Rules& rules,
                                                defense::Difficulty difficulty) {
  const auto starts = converted(rules.waves, [](const defense::Wave& wave) { return wave.start_s; });
  const auto enemies = converted(rules.enemies, [&](const defense::EnemyKind& kind) {
    return wire::CreateEnemyKindDirect(builder, kind.name.c_str(), defense::on_the_wire(kind.gait),
                                       kind.model.c_str(), kind.hint.c_str());
  });
  const auto structures = converted(rules.structures, [&](const defense::StructureKind& kind) {
    return wire::CreateStructureKindDirect(
        builder, kind.name.c_str(), kind.cost, kind.height_m, defense::on_the_wire(kind.weapon), kind.damage,
        kind.range_m, kind.min_range_m, kind.reload_s, kind.blast_radius_m, kind.model.c_str(),
        kind.hint.c_str(), defense::on_the_wire(kind.targets), kind.level, kind.upgrade, kind.worth(),
        kind.slow);
  });
  return wire::CreateRulesInfoDirect(
      builder, rules.name.c_str(), rules.duration_s, rules.base_health, &starts, &enemies,
      &structures, defense::on_the_wire(rules.goal), defense::on_the_wire(difficulty), rules.refund_share);
}

// A MapInfo and all that it refers to. Offsets in a FlatBuffer are relative and point forward, so
// these bytes can end any message.
struct EncodedMap {
  SharedMessage bytes;
  std::size_t table_at = 0;
};

Result<EncodedMap> encode_map(const defense::Level& level) {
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
  builder.Align(kAlignment);
  const std::uint8_t* bytes = builder.GetCurrentBufferPointer();
  // A builder fills its buffer backwards, and counts offsets from the end.
  return EncodedMap{std::make_shared<const Bytes>(bytes, bytes + builder.GetSize()),
                    builder.GetSize() - map.o};
}

// Encodes each level once, for all the matches on it.
class EncodedMaps {
 public:
  Result<EncodedMap> of(const std::shared_ptr<const defense::Level>& level) {
    const std::shared_ptr<Entry> entry = entry_of(level);
    std::call_once(entry->encoded, [&] { entry->map = encode_map(*level); });
    return entry->map;
  }

 private:
  struct Entry {
    std::weak_ptr<const defense::Level> level;
    std::once_flag encoded;
    Result<EncodedMap> map;
  };

  std::shared_ptr<Entry> entry_of(const std::shared_ptr<const defense::Level>& level) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [](const auto& each) { return each.second->level.expired(); });
    std::shared_ptr<Entry>& entry = entries_[level.get()];
    if (!entry) {
      entry = std::make_shared<Entry>();
      entry->level = level;
    }
    return entry;
  }

  std::mutex mutex_;
  std::map<const defense::Level*, std::shared_ptr<Entry>> entries_;
};

SplitMessage welcome_to(const EncodedMap& map, const defense::Rules& rules, const Greeting& greeting) {
  Builder builder;
  const auto rule_set = rules_info(builder, rules, greeting.difficulty);
  const auto match_id = builder.CreateString(std::string(greeting.match_id));
  const auto invite_url = builder.CreateString(std::string(greeting.invite_url));
  const auto token = builder.CreateString(std::string(greeting.token));
  // A builder can refer only to what it holds. The field is pointed at the tail afterwards.
  const flatbuffers::Offset<wire::MapInfo> placeholder(rule_set.o);
  const auto welcome =
      wire::CreateWelcome(builder, wire::kProtocolVersion, match_id, greeting.player,
                          kTicksPerSecond, replication::kTicksPerSnapshot, invite_url, placeholder,
                          rule_set, token, greeting.last_sequence);
  Bytes head = *wire::finish_server_message(builder, welcome);
  head.resize(head.size() + flatbuffers::PaddingBytes(head.size(), kAlignment));

  const auto* table = static_cast<const flatbuffers::Table*>(
      flatbuffers::GetRoot<wire::ServerMessage>(head.data())->body());
  const std::size_t field_at = table->GetAddressOf(wire::Welcome::VT_MAP) - head.data();
  flatbuffers::WriteScalar(
      &head[field_at], static_cast<flatbuffers::uoffset_t>(head.size() - field_at + map.table_at));
  return {std::make_shared<const Bytes>(std::move(head)), map.bytes};
}

}  // namespace

SharedMessage SplitMessage::joined() const {
  Bytes bytes(head->size() + tail->size());
  std::ranges::copy(*tail, std::ranges::copy(*head, bytes.begin()).out);
  return std::make_shared<const Bytes>(std::move(bytes));
}

Result<SharedMessage> make_welcome(const defense::Level& level, const defense::Rules& rules,
                                   const Greeting& greeting) {
  return encode_map(level).map(
      [&](const EncodedMap& map) { return welcome_to(map, rules, greeting).joined(); });
}

Result<SplitMessage> make_split_welcome(const std::shared_ptr<const defense::Level>& level,
                                        const defense::Rules& rules, const Greeting& greeting) {
  static EncodedMaps maps;
  return maps.of(level).map(
      [&](const EncodedMap& map) { return welcome_to(map, rules, greeting); });
}

}  // namespace redoubt::stream
