#include "server/stream/welcome.hpp"

#include <fmt/format.h>

#include <utility>

#include "protocol/finish.hpp"
#include "protocol/limits.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::stream {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using Bytes = std::vector<std::uint8_t>;

// Both parts of a Welcome are a multiple of this long, which keeps every value in them aligned.
constexpr std::size_t kAlignment = sizeof(flatbuffers::largest_scalar_t);
// A generous bound on the size of the rules, names and table overhead.
constexpr std::size_t kBytesBesideGeometry = std::size_t{1024} * 1024;
constexpr std::size_t kBytesPerProp = 48;  // besides its model's name, which is shared

template <class T, class Convert>
auto converted(const std::vector<T>& items, Convert convert) {
  std::vector<decltype(convert(items.front()))> out;
  out.reserve(items.size());
  for (const T& item : items) out.push_back(convert(item));
  return out;
}

std::size_t geometry_bytes(const MapInfo& map) {
  const terrain::Terrain& terrain = *map.terrain;
  return (terrain.ground.heights_m.size() * sizeof(float)) +
         ((terrain.mesh.vertices.size() + map.spawns.size()) * sizeof(wire::Vec3)) +
         (terrain.mesh.triangles.size() * 3 * sizeof(std::uint32_t)) +
         ((terrain.blocks.size() + map.dressing.no_build.size()) * sizeof(wire::Box)) +
         (map.dressing.props.size() * kBytesPerProp);
}

flatbuffers::Offset<wire::MapInfo> map_info(Builder& builder, const MapInfo& map) {
  const terrain::Terrain& terrain = *map.terrain;
  const terrain::HeightGrid& ground = terrain.ground;
  const auto heights = wire::CreateHeightGridDirect(builder, ground.columns, ground.rows,
                                                    ground.spacing_m, &ground.heights_m);
  const auto vertices = converted(terrain.mesh.vertices, to_wire);
  std::vector<std::uint32_t> indices;
  indices.reserve(terrain.mesh.triangles.size() * 3);
  for (const auto& corners : terrain.mesh.triangles) {
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  const auto box = [](const Box& b) { return wire::Box(to_wire(b.min), to_wire(b.max)); };
  const auto blocks = converted(terrain.blocks, box);
  const auto no_build = converted(map.dressing.no_build, box);
  const auto props = converted(map.dressing.props, [&](const terrain::Prop& prop) {
    const wire::Vec3 at = to_wire(prop.at);
    return wire::CreateProp(builder, builder.CreateSharedString(prop.model), &at, prop.turn_degrees,
                            prop.scale);
  });
  const auto spawns = converted(map.spawns, to_wire);
  const wire::Vec3 base = to_wire(map.base);
  return wire::CreateMapInfoDirect(builder, map.name.c_str(), terrain.size_m.x, terrain.size_m.z,
                                   heights, &vertices, &indices, &blocks, &base, map.base_radius_m,
                                   &spawns, map.spawn_radius_m, kCellM, kPartitionM, &no_build,
                                   &props, map.dressing.theme.c_str());
}

}  // namespace

Result<EncodedMap> encode_map(const MapInfo& map) {
  constexpr std::size_t kMaxGeometryBytes = wire::kMaxServerMessageBytes - kBytesBesideGeometry;
  const std::size_t geometry = geometry_bytes(map);
  if (geometry > kMaxGeometryBytes) {
    return fail(map.name,
                fmt::format("the map's geometry takes {} bytes, and a client can be sent {}",
                            geometry, kMaxGeometryBytes),
                "use a coarser height grid or fewer triangles");
  }

  Builder builder(geometry + 4096);
  const auto table = map_info(builder, map);
  builder.Align(kAlignment);
  const std::uint8_t* bytes = builder.GetCurrentBufferPointer();
  // A builder fills its buffer backwards, and counts offsets from the end.
  return EncodedMap{std::make_shared<const Bytes>(bytes, bytes + builder.GetSize()),
                    builder.GetSize() - table.o};
}

SplitMessage make_welcome(std::string_view game, const EncodedMap& map, const Greeting& greeting,
                          const GameFieldsWriter& describe) {
  Builder builder;
  const auto match_id = builder.CreateString(std::string(greeting.match_id));
  const auto invite_url = builder.CreateString(std::string(greeting.invite_url));
  const auto token = builder.CreateString(std::string(greeting.token));
  const auto game_name = builder.CreateString(std::string(game));
  const GameFields fields = describe(builder);
  // A builder can refer only to what it holds. The field is pointed at the tail afterwards.
  const flatbuffers::Offset<wire::MapInfo> placeholder(game_name.o);
  const auto welcome = wire::CreateWelcome(
      builder, wire::kProtocolVersion, match_id, greeting.player, kTicksPerSecond,
      replication::kTicksPerSnapshot, invite_url, placeholder, fields.rules, token,
      greeting.last_sequence, game_name, fields.data, greeting.seats);
  Bytes head = *wire::finish_server_message(builder, welcome);
  head.resize(head.size() + flatbuffers::PaddingBytes(head.size(), kAlignment));

  const auto* table = static_cast<const flatbuffers::Table*>(
      flatbuffers::GetRoot<wire::ServerMessage>(head.data())->body());
  const std::size_t field_at = table->GetAddressOf(wire::Welcome::VT_MAP) - head.data();
  flatbuffers::WriteScalar(
      &head[field_at], static_cast<flatbuffers::uoffset_t>(head.size() - field_at + map.table_at));
  return {std::make_shared<const Bytes>(std::move(head)), map.bytes};
}

}  // namespace redoubt::stream
