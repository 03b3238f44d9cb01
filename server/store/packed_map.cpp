#include "server/store/packed_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "protocol/limits.hpp"
#include "protocol/storage_generated.h"
#include "server/store/compression.hpp"
#include "server/terrain/dressing.hpp"
#include "server/terrain/map_file.hpp"
#include "shared/core/hash.hpp"
#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

// Besides what clients are sent, a map holds the triangle indices of its solids.
constexpr std::size_t kMaxMapBytes = 2 * wire::kMaxServerMessageBytes;

wire::Vec3 packed(Vec3 point) { return {point.x, point.y, point.z}; }
wire::Box packed(const Box& box) { return {packed(box.min), packed(box.max)}; }
stored::Marker packed(const terrain::Marker& marker) {
  return {marker.at.x, marker.at.z, marker.y.value_or(std::numeric_limits<float>::quiet_NaN())};
}

template <class T>
auto packed(const std::vector<T>& items) {
  std::vector<decltype(packed(items.front()))> list(items.size());
  std::ranges::transform(items, list.begin(), [](const T& item) { return packed(item); });
  return list;
}

Vec3 unpacked(const wire::Vec3& point) { return {point.x(), point.y(), point.z()}; }
Box unpacked(const wire::Box& box) { return {unpacked(box.min()), unpacked(box.max())}; }
terrain::Marker unpacked(const stored::Marker& marker) {
  return {{marker.x(), marker.z()},
          std::isnan(marker.y()) ? std::nullopt : std::optional(marker.y())};
}
terrain::Prop unpacked(const wire::Prop& prop) {
  return {flatbuffers::GetString(prop.model()), prop.at() ? unpacked(*prop.at()) : Vec3{},
          prop.turn_degrees(), prop.scale()};
}

terrain::Solid unpacked(const stored::Solid& stored) {
  terrain::Solid solid{.bottom_y = stored.bottom_y()};
  for_each_in(stored.triangles(), [&](std::uint32_t index) { solid.triangles.push_back(index); });
  return solid;
}

template <class T>
auto unpacked(const flatbuffers::Vector<T>* list) {
  std::vector<decltype(unpacked(*list->Get(0)))> items;
  for_each_in(list, [&](const auto* item) { items.push_back(unpacked(*item)); });
  return items;
}

terrain::Terrain unpacked_terrain(const stored::Map& map) {
  terrain::Terrain terrain{
      .size_m = {map.size_x_m(), map.size_z_m()},
      .mesh = {.vertices = unpacked(map.mesh_vertices()), .solids = unpacked(map.solids())},
      .blocks = unpacked(map.blocks())};
  if (const wire::HeightGrid* ground = map.ground()) {
    terrain.ground = {static_cast<int>(ground->columns()), static_cast<int>(ground->rows()),
                      ground->spacing_m()};
    for_each_in(ground->heights_m(), [&](float y) { terrain.ground.heights_m.push_back(y); });
  }
  const auto* indices = map.mesh_indices();
  for (flatbuffers::uoffset_t i = 0; indices != nullptr && i + 2 < indices->size(); i += 3) {
    terrain.mesh.triangles.push_back({indices->Get(i), indices->Get(i + 1), indices->Get(i + 2)});
  }
  return terrain;
}

// Each test is written so that a NaN fails it.
bool is_within(float value, float low, float high) { return value >= low && value <= high; }
bool is_height(float y) { return std::abs(y) <= 2 * terrain::kMaxHeightM; }
bool is_near_the_map(Vec3 point) {
  return is_height(point.y) && std::abs(point.x) <= 2 * terrain::kMaxSideM &&
         std::abs(point.z) <= 2 * terrain::kMaxSideM;
}

bool is_valid(const terrain::HeightGrid& ground) {
  return ground.empty() ||
         (ground.columns > 1 && ground.rows > 1 &&
          is_within(ground.spacing_m, 1e-3F, terrain::kMaxSideM) &&
          std::cmp_equal(std::int64_t{ground.columns} * ground.rows, ground.heights_m.size()) &&
          std::ranges::all_of(ground.heights_m, is_height));
}

// Checks the invariants that the map file readers enforce and the bake relies on.
bool is_valid(const terrain::Map& map) {
  const auto& [size_m, ground, mesh, blocks] = map.terrain;
  const auto has_corners = [&](const auto& triangle) {
    return std::ranges::max(triangle) < map.terrain.mesh.vertices.size();
  };
  const auto is_solid = [&](const terrain::Solid& solid) {
    return is_height(solid.bottom_y) && !solid.triangles.empty() &&
           std::ranges::max(solid.triangles) < map.terrain.mesh.triangles.size();
  };
  const auto is_block = [](const Box& box) {
    return is_near_the_map(box.min) && is_near_the_map(box.max);
  };
  const auto is_placed = [&](const terrain::Marker& marker) {
    return map.terrain.contains(marker.at) && is_height(marker.y.value_or(0));
  };
  return is_within(size_m.x, 0.1F, terrain::kMaxSideM) &&
         is_within(size_m.z, 0.1F, terrain::kMaxSideM) && !(ground.empty() && mesh.empty()) &&
         is_valid(ground) && std::ranges::all_of(mesh.vertices, is_near_the_map) &&
         std::ranges::all_of(mesh.triangles, has_corners) &&
         std::ranges::all_of(mesh.solids, is_solid) && std::ranges::all_of(blocks, is_block) &&
         (!map.base || is_placed(*map.base)) && map.spawns.size() <= terrain::kMaxSpawns &&
         std::ranges::all_of(map.spawns, is_placed) &&
         is_within(map.dressing.enemy_health, 0.1F, 10);
}

// Bounds memory use: many props can share one string in the file, but each gets its own copy.
bool has_bounded_props(const stored::Map& map) {
  constexpr std::size_t kMaxModelBytes = 32;
  return map.props() == nullptr ||
         (map.props()->size() <= terrain::kMaxProps &&
          std::all_of(map.props()->begin(), map.props()->end(), [](const wire::Prop* prop) {
            return flatbuffers::GetStringView(prop->model()).size() <= kMaxModelBytes;
          }));
}

// Solids can likewise share one list. Each triangle belongs to at most one solid.
bool has_bounded_solids(const stored::Map& map) {
  std::uint64_t triangles = 0;
  for_each_in(map.solids(), [&](const stored::Solid* solid) {
    triangles += std::max<std::uint64_t>(flatbuffers::VectorLength(solid->triangles()), 1);
  });
  return triangles <= flatbuffers::VectorLength(map.mesh_indices()) / 3;
}

}  // namespace

PackedMap pack_map(const terrain::Map& map) {
  const auto& [size_m, ground, mesh, blocks] = map.terrain;
  flatbuffers::FlatBufferBuilder builder;
  const auto heights = wire::CreateHeightGridDirect(builder, ground.columns, ground.rows,
                                                    ground.spacing_m, &ground.heights_m);
  std::vector<std::uint32_t> indices;
  for (const auto& corners : mesh.triangles) {
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  std::vector<flatbuffers::Offset<wire::Prop>> props;
  for (const terrain::Prop& prop : map.dressing.props) {
    const wire::Vec3 at = packed(prop.at);
    props.push_back(wire::CreateProp(builder, builder.CreateSharedString(prop.model), &at,
                                     prop.turn_degrees, prop.scale));
  }
  std::vector<flatbuffers::Offset<stored::Solid>> solids;
  solids.reserve(mesh.solids.size());
  for (const terrain::Solid& solid : mesh.solids) {
    solids.push_back(stored::CreateSolidDirect(builder, &solid.triangles, solid.bottom_y));
  }
  const auto vertices = packed(mesh.vertices);
  const auto boxes = packed(blocks);
  const auto spawns = packed(map.spawns);
  const auto no_build = packed(map.dressing.no_build);
  const stored::Marker base = packed(map.base.value_or(terrain::Marker{}));
  const auto root = stored::CreateMapDirect(
      builder, map.name.c_str(), size_m.x, size_m.z, heights, &vertices, &indices, &boxes,
      map.base ? &base : nullptr, &spawns, &no_build, &props, map.dressing.theme.c_str(),
      map.dressing.enemy_health, solids.empty() ? nullptr : &solids);
  PackedMap result{compress(finish(builder, root))};
  result.bytes.shrink_to_fit();
  result.digest = hash_bytes(std::as_bytes(std::span(result.bytes)));
  return result;
}

Result<terrain::Map> unpack_map(ByteView bytes, const std::string& place) {
  const std::optional<Bytes> plain = decompress(bytes, kMaxMapBytes);
  const stored::Map* stored = plain ? verified<stored::Map>(*plain) : nullptr;
  if (stored == nullptr || !has_bounded_props(*stored) || !has_bounded_solids(*stored))
    return fail(place, "the stored map is damaged");

  terrain::Map map{printable(flatbuffers::GetStringView(stored->name())), place,
                   unpacked_terrain(*stored)};
  map.infers_floor = false;
  if (stored->base() != nullptr) map.base = unpacked(*stored->base());
  map.spawns = unpacked(stored->spawns());
  if (map.base) map.base->place = place;
  for (terrain::Marker& spawn : map.spawns) spawn.place = place;
  map.dressing = {.theme = flatbuffers::GetString(stored->theme()),
                  .no_build = unpacked(stored->no_build()),
                  .props = unpacked(stored->props()),
                  .enemy_health = stored->enemy_health()};
  if (!is_valid(map)) return fail(place, "the stored map holds impossible geometry");
  return map;
}

}  // namespace redoubt::store
