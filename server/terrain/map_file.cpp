#include "server/terrain/map_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/terrain/generate.hpp"
#include "server/terrain/grid_file.hpp"
#include "server/terrain/heightmap.hpp"
#include "server/terrain/obj_file.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::terrain {
namespace {

namespace fs = std::filesystem;

constexpr int kNewestVersion = 1;
constexpr std::size_t kMaxBlocks = 1024;
constexpr std::size_t kMaxTerrainBytes = 128 * kMebibyte;
constexpr std::size_t kMaxGridBytes = 4 * kMebibyte;
constexpr Range kCoordinates{-1e9, 1e9};

struct TerrainFile {
  fs::path path;
  std::optional<float> scale;
  std::optional<float> white_m;
};

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_terrain_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".obj" || extension == ".png" || extension == ".map";
}

Result<PlacedTerrain> load_terrain(const TerrainFile& file) {
  const std::string extension = extension_of(file.path);
  const std::string source = file.path.string();
  const auto bytes = read_file(file.path, extension == ".map" ? kMaxGridBytes : kMaxTerrainBytes);
  if (!bytes) return fail(bytes.error());
  if (extension == ".obj") return parse_obj(*bytes, source, file.scale.value_or(1));
  Result<Terrain> terrain = extension == ".map"
                                ? parse_grid(*bytes, source)
                                : parse_heightmap(*bytes, source, {file.scale, file.white_m});
  if (!terrain) return fail(terrain.error());
  return PlacedTerrain{std::move(*terrain)};
}

TerrainFile read_terrain_file(TomlTable table, const fs::path& folder) {
  const std::string name = table.text("file");
  TerrainFile file{terrain_path(name, folder)};
  if (table.has("scale")) file.scale = table.number("scale", {0.001, 1000});
  if (table.has("height_m")) file.white_m = table.number("height_m", {0, kMaxHeightM});

  std::error_code unreadable;
  if (!is_terrain_file(file.path)) {
    table.reject("file", quote(name) + " is not an .obj, .png or .map file");
  } else if (!fs::exists(file.path, unreadable) && !unreadable) {
    table.reject("file", "there is no file " + quote(name), "its path starts at the map's folder");
  } else if (file.scale && extension_of(file.path) == ".map") {
    table.reject("scale", "a grid has no scale: its cells are 2 m");
  } else if (file.white_m && extension_of(file.path) != ".png") {
    table.reject("height_m", "height_m applies only to a .png heightmap");
  }
  return file;
}

Landscape read_landscape(TomlTable table) {
  Landscape landscape;
  const std::vector<double> size_m = table.numbers("size_m", {16, kMaxSideM}, 2, 2);
  landscape.size_m = {static_cast<float>(size_m[0]), static_cast<float>(size_m[1])};
  landscape.seed = table.integer<std::uint64_t>("seed", {0, 1e15}, 1);
  landscape.relief_m = table.number("relief_m", {0, kMaxHeightM}, landscape.relief_m);
  landscape.feature_m = table.number("feature_m", {8, kMaxSideM}, landscape.feature_m);
  return landscape;
}

// A point as the file gives it, which can be placed only once the terrain is loaded.
struct WrittenPoint {
  std::vector<double> numbers;  // [x, z] or [x, y, z]
  std::string place;

  WrittenPoint(TomlTable table, std::string_view key, std::size_t max_count)
      : numbers(table.numbers(key, kCoordinates, 2, max_count)), place(table.place(key)) {}
};

struct WrittenBlock {
  WrittenPoint from;
  WrittenPoint to;
  float height_m = 0;
};

Result<Marker> place_point(const WrittenPoint& point, const PlacedTerrain& on) {
  const bool has_y = point.numbers.size() == 3;
  const Vec3 at =
      on.placement({point.numbers.front(), has_y ? point.numbers[1] : 0, point.numbers.back()});
  const Vec2 size_m = on.terrain.size_m;
  if (at.x < 0 || at.z < 0 || at.x > size_m.x || at.z > size_m.z) {
    const glm::dvec3 min = on.placement.origin;
    const glm::dvec3 max = min + glm::dvec3(at_height(size_m, 0)) / on.placement.scale;
    return fail(point.place, "this point is off the map",
                fmt::format("x runs from {:.7g} to {:.7g}, and z from {:.7g} to {:.7g}", min.x,
                            max.x, min.z, max.z));
  }
  if (std::abs(at.y) > kMaxHeightM) {
    return fail(point.place, fmt::format("y must be within {} m of zero", kMaxHeightM));
  }
  return Marker{flat(at), has_y ? std::optional(at.y) : std::nullopt, point.place};
}

// The lowest and highest corners of the cells under a rectangle.
std::pair<float, float> heights_under(const HeightGrid& ground, Vec2 min, Vec2 max) {
  const auto last = [&](float metres, int count) {
    return std::min(static_cast<int>(std::ceil(metres / ground.spacing_m)), count - 1);
  };
  float lowest = kMaxHeightM;
  float highest = -kMaxHeightM;
  for (auto row = static_cast<int>(min.z / ground.spacing_m); row <= last(max.z, ground.rows);
       ++row) {
    for (auto column = static_cast<int>(min.x / ground.spacing_m);
         column <= last(max.x, ground.columns); ++column) {
      lowest = std::min(lowest, ground.corner(column, row).y);
      highest = std::max(highest, ground.corner(column, row).y);
    }
  }
  return {lowest, highest};
}

Result<Box> place_block(const WrittenBlock& block, const PlacedTerrain& on) {
  const Result<Marker> from = place_point(block.from, on);
  if (!from) return fail(from.error());
  const Result<Marker> to = place_point(block.to, on);
  if (!to) return fail(to.error());
  const Vec2 min{std::min(from->at.x, to->at.x), std::min(from->at.z, to->at.z)};
  const Vec2 max{std::max(from->at.x, to->at.x), std::max(from->at.z, to->at.z)};
  if (min.x == max.x || min.z == max.z) {
    return fail(to->place, "the block has no area", "from and to are opposite corners");
  }
  const std::optional<float> floor_m = from->y;
  if (!floor_m && on.terrain.ground.empty()) {
    return fail(from->place, "a block on a mesh needs the height of its floor",
                "write from = [x, y, z]");
  }
  const auto [lowest, highest] =
      floor_m ? std::pair(*floor_m, *floor_m) : heights_under(on.terrain.ground, min, max);
  if (highest + block.height_m > kMaxHeightM) {
    return fail(from->place, fmt::format("the block's top is above {} m", kMaxHeightM));
  }
  return Box{at_height(min, lowest), at_height(max, highest + block.height_m)};
}

// Everything that a TOML map says.
struct Plan {
  std::optional<TerrainFile> file;
  Landscape landscape;                // if there is no file
  std::vector<WrittenPoint> markers;  // the base and then the spawns, or none
  std::vector<WrittenBlock> blocks;
};

Result<Plan> read_plan(TomlTable file, const fs::path& folder) {
  Plan plan;
  file.version(kNewestVersion);
  if (file.has("terrain")) plan.file = read_terrain_file(file.table("terrain"), folder);
  if (file.has("generator")) plan.landscape = read_landscape(file.table("generator"));
  if (file.has("terrain") == file.has("generator")) {
    file.reject("generator", "a map needs either [terrain] or [generator], and not both");
  }

  if (file.has("base")) plan.markers.emplace_back(file.table("base"), "at", 3);
  const std::vector<TomlTable> spawns = file.tables("spawn", kMaxSpawns);
  for (const TomlTable& spawn : spawns) plan.markers.emplace_back(spawn, "at", 3);
  if (file.has("base") == spawns.empty()) {
    file.reject(spawns.empty() ? "spawn" : "base", "a map needs both [base] and [[spawn]]",
                "or leave out both, to have them chosen");
  }

  for (TomlTable& block : file.tables("block", kMaxBlocks)) {
    plan.blocks.push_back(
        {{block, "from", 3}, {block, "to", 2}, block.number("height_m", {0.5, 100}, 3)});
  }
  if (auto read = file.finish(); !read) return fail(read.error());
  return plan;
}

Result<Map> build_map(const Plan& plan, Map map) {
  Result<PlacedTerrain> placed =
      plan.file ? load_terrain(*plan.file) : PlacedTerrain{generate_terrain(plan.landscape)};
  if (!placed) return fail(placed.error());
  for (const WrittenBlock& block : plan.blocks) {
    const Result<Box> box = place_block(block, *placed);
    if (!box) return fail(box.error());
    placed->terrain.blocks.push_back(*box);
  }
  for (const WrittenPoint& point : plan.markers) {
    Result<Marker> marker = place_point(point, *placed);
    if (!marker) return fail(marker.error());
    if (map.base) {
      map.spawns.push_back(std::move(*marker));
    } else {
      map.base = std::move(*marker);
    }
  }
  map.terrain = std::move(placed->terrain);
  return map;
}

}  // namespace

fs::path terrain_path(std::string name, const fs::path& folder) {
  std::ranges::replace(name, '\\', '/');  // as written on Windows
  return folder / name;
}

Result<Map> parse_map(std::string_view text, std::string name, std::string source,
                      const fs::path& folder) {
  const Result<TomlTable> file = TomlTable::parse(text, source);
  if (!file) return fail(file.error());
  const Result<Plan> plan = read_plan(*file, folder);
  if (!plan) return fail(plan.error());
  return build_map(*plan, {std::move(name), std::move(source)});
}

Result<Map> load_map(const fs::path& path) {
  std::string name = printable(path.stem().string());
  if (is_terrain_file(path)) {
    return build_map({.file = TerrainFile{path}}, {std::move(name), path.string()});
  }
  if (extension_of(path) != ".toml") {
    return fail(path.string(), "this is not a map file",
                "a map's name ends in .toml, .obj, .png or .map");
  }
  const Result<std::string> text = read_file(path, kMaxTomlBytes);
  if (!text) return fail(text.error());
  return parse_map(*text, std::move(name), path.string(), path.parent_path());
}

}  // namespace redoubt::terrain
