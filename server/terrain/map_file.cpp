#include "server/terrain/map_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "server/terrain/dressing.hpp"
#include "server/terrain/generate.hpp"
#include "server/terrain/gltf_document.hpp"
#include "server/terrain/gltf_file.hpp"
#include "server/terrain/grid_file.hpp"
#include "server/terrain/ground_image.hpp"
#include "server/terrain/heightmap.hpp"
#include "server/terrain/obj_file.hpp"
#include "server/terrain/works.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::terrain {
namespace {

namespace fs = std::filesystem;

constexpr int kNewestVersion = 1;
constexpr std::size_t kMaxTerrainBytes = 128 * kMebibyte;
constexpr std::size_t kMaxGridBytes = 4 * kMebibyte;

struct TerrainFile {
  fs::path path;
  std::optional<float> scale;
  std::optional<float> height_m;
  std::optional<HeightEncoding> encoding;
  std::optional<UpAxis> up;
};

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_terrain_file(const fs::path& path) {
  return std::ranges::count(std::span(kMapExtensions).subspan(1), extension_of(path)) > 0;
}

Result<PlacedTerrain> load_terrain(const TerrainFile& file) {
  const std::string extension = extension_of(file.path);
  const std::string source = file.path.string();
  const auto bytes = read_file(file.path, extension == ".map" ? kMaxGridBytes : kMaxTerrainBytes);
  if (!bytes) return fail(bytes.error());
  const MeshOptions mesh{file.scale.value_or(1), file.up};
  if (extension == ".obj") return parse_obj(*bytes, source, mesh);
  if (extension.starts_with(".gl")) return parse_gltf(*bytes, file.path, mesh);
  Result<Terrain> terrain =
      extension == ".map"
          ? parse_grid(*bytes, source)
          : parse_heightmap(*bytes, source, {file.scale, file.height_m, file.encoding});
  if (!terrain) return fail(terrain.error());
  return PlacedTerrain{std::move(*terrain)};
}

TerrainFile read_terrain_file(TomlTable table, const fs::path& folder) {
  const std::string name = table.text("file");
  TerrainFile file{terrain_path(name, folder)};
  if (table.has("scale")) file.scale = table.number("scale", {0.001, 1000});
  if (table.has("height_m")) file.height_m = table.number("height_m", {0, kMaxHeightM});
  if (table.has("encoding")) {
    file.encoding =
        static_cast<HeightEncoding>(table.choice("encoding", {"grey", "terrain-rgb", "terrarium"}));
  }
  if (table.has("up")) file.up = static_cast<UpAxis>(table.choice("up", {"y", "z"}));

  const bool is_image = extension_of(file.path) == ".png";
  const bool is_grid = extension_of(file.path) == ".map";
  std::error_code unreadable;
  if (!is_terrain_file(file.path)) {
    table.reject("file", quote(name) + " is not a .glb, .gltf, .obj, .png or .map file");
  } else if (!fs::exists(file.path, unreadable) && !unreadable) {
    table.reject("file", "there is no file " + quote(name), "its path starts at the map's folder");
  } else if (file.scale && is_grid) {
    table.reject("scale", "a grid has no scale: its cells are 2 m");
  } else if (file.height_m && !is_image) {
    table.reject("height_m", "height_m applies only to a .png heightmap");
  } else if (file.encoding && !is_image) {
    table.reject("encoding", "encoding applies only to a .png heightmap");
  } else if (file.up == UpAxis::z && (is_image || is_grid)) {
    table.reject("up", "up applies only to a mesh");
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

// Everything that a TOML map says.
struct Plan {
  std::optional<TerrainFile> file;
  Landscape landscape;                // if there is no file
  std::vector<WrittenPoint> markers;  // the base and then the spawns, or none
  Works works;
  WrittenDressing dressing;
  std::string rules;
};

std::string read_rules_name(TomlTable file) {
  constexpr std::size_t kMaxNameBytes = 200;
  if (!file.has("rules")) return {};
  std::string name(trim(file.text("rules")));
  if (name.empty() || name.size() > kMaxNameBytes) {
    file.reject("rules", fmt::format("the name of the rules has 1 to {} bytes", kMaxNameBytes));
  } else if (name.find_first_of("/\\") != std::string::npos ||
             lower_case(name).ends_with(".toml")) {
    file.reject("rules", quote(name) + " is a file, and a map gives its rules by name",
                "leave out the folder and the extension");
  }
  return name;
}

Result<Plan> read_plan(TomlTable file, const fs::path& folder) {
  Plan plan;
  file.version(kNewestVersion);
  if (file.has("terrain")) plan.file = read_terrain_file(file.table("terrain"), folder);
  if (file.has("generator")) plan.landscape = read_landscape(file.table("generator"));
  if (file.has("terrain") == file.has("generator")) {
    file.reject("generator", "a map needs either [terrain] or [generator], and not both");
  }

  if (file.has("base")) plan.markers.emplace_back(file.table("base"), "at");
  const std::vector<TomlTable> spawns = file.tables("spawn", kMaxSpawns);
  for (const TomlTable& spawn : spawns) plan.markers.emplace_back(spawn, "at");
  if (file.has("base") == spawns.empty()) {
    file.reject(spawns.empty() ? "spawn" : "base", "a map needs both [base] and [[spawn]]",
                "or leave out both, to have them chosen");
  }

  plan.works = read_works(file);
  plan.dressing = read_dressing(file);
  plan.rules = read_rules_name(file);
  read_ground_image(file, folder);
  if (auto read = file.finish(); !read) return fail(read.error());
  return plan;
}

Result<Map> build_map(const Plan& plan, Map map) {
  Result<PlacedTerrain> placed =
      plan.file ? load_terrain(*plan.file) : PlacedTerrain{generate_terrain(plan.landscape)};
  if (!placed) return fail(placed.error());
  if (auto built = build_works(plan.works, *placed); !built) return fail(built.error());
  for (const WrittenPoint& point : plan.markers) {
    Result<Marker> marker = place_point(point, *placed);
    if (!marker) return fail(marker.error());
    if (map.base) {
      map.spawns.push_back(std::move(*marker));
    } else {
      map.base = std::move(*marker);
    }
  }
  Result<Dressing> dressing = place_dressing(plan.dressing, *placed);
  if (!dressing) return fail(dressing.error());
  map.dressing = std::move(*dressing);
  map.terrain = std::move(placed->terrain);
  map.placement = placed->placement;
  map.rules = plan.rules;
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
                "a map's name ends in .toml, .glb, .gltf, .obj, .png or .map");
  }
  const Result<std::string> text = read_file(path, kMaxTomlBytes);
  if (!text) return fail(text.error());
  return parse_map(*text, std::move(name), path.string(), path.parent_path());
}

std::vector<fs::path> files_of_map(const fs::path& path) {
  std::vector<fs::path> files{path};
  fs::path terrain = path;
  if (extension_of(path) == ".toml") {
    Result<TomlTable> file = read_toml_file(path);
    if (!file) return files;
    const std::string terrain_name = file->table("terrain").text("file", "");
    for (const std::string& name : {terrain_name, file->text("ground_image", "")}) {
      if (!name.empty()) files.push_back(terrain_path(name, path.parent_path()));
    }
    terrain = terrain_path(terrain_name, path.parent_path());
  }
  if (extension_of(terrain).starts_with(".gl")) {
    const std::string bytes = read_file(terrain, kMaxTerrainBytes).value_or("");
    for (fs::path& buffer : buffer_files(bytes, terrain)) files.push_back(std::move(buffer));
  }
  return files;
}

Result<TomlTable> read_toml_file(const fs::path& path) {
  return read_file(path, kMaxTomlBytes).and_then([&](const std::string& text) {
    return TomlTable::parse(text, path.string());
  });
}

}  // namespace redoubt::terrain
