// Fuzzes the readers of meshes, grids, scenarios, heightmaps, TOML maps and rules.
#include <zlib.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "server/games/defense/rules_file.hpp"
#include "server/games/rally/rules.hpp"
#include "server/terrain/grid_file.hpp"
#include "server/terrain/heightmap.hpp"
#include "server/terrain/map_file.hpp"
#include "server/terrain/scenario.hpp"
#include "shared/core/toml_table.hpp"
#include "tests/fuzz/meshes.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/valid_terrain.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::fuzz {
namespace {

// A few bytes can ask for millions of heights, which is allowed, and takes seconds under
// sanitizers. Long, narrow ground still reaches the limit of a side.
constexpr std::size_t kMaxHeights = 10'000;

bool is_valid(const Result<terrain::Terrain>& terrain) {
  if (terrain) check_sound(*terrain);
  return accepted(terrain);
}

bool read_grid(std::string_view text) { return is_valid(terrain::parse_grid(text, "yard.map")); }

bool read_scenario(std::string_view text) {
  const auto routes = terrain::parse_scenario(text, "yard.scen");
  if (!accepted(routes)) return false;
  for (const terrain::ScenarioRoute& route : *routes) {
    for (const Cell cell : {route.start, route.goal}) {
      REDOUBT_CHECK(cell.x >= 0 && cell.x < route.columns && cell.z >= 0 && cell.z < route.rows);
    }
    REDOUBT_CHECK(std::isfinite(route.optimal_cells) && route.optimal_cells >= 0);
  }
  return true;
}

bool read_png(std::string_view bytes) { return is_valid(terrain::parse_heightmap(bytes, "a.png")); }

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
          static_cast<char>(value >> 8U), static_cast<char>(value)};
}

// From its type and data.
std::string png_chunk(const std::string& body) {
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return big_endian(body.size() - 4) + body + big_endian(crc);
}

std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, 0);
  REDOUBT_CHECK(compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                          reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(),
                          Z_NO_COMPRESSION) == Z_OK);
  return packed.substr(0, size);
}

struct Picture {
  std::uint16_t columns, rows;
  char depth, colour_type, interlace;
  std::uint8_t scale;     // 0 to have it chosen
  std::uint8_t encoding;  // 0 for none
  std::uint8_t unused;
};

// A Picture and its scanlines, then any other chunks, as a PNG whose checksums are right.
bool read_pixels(std::string_view bytes) {
  const auto picture = take<Picture>(bytes);
  const std::size_t pixels = std::size_t{picture.columns} * picture.rows;
  const std::vector<std::string_view> pieces = pieces_of(bytes);
  if (pixels > kMaxHeights || pieces.empty()) return false;

  std::string png = "\x89PNG\r\n\x1A\n";
  png += png_chunk("IHDR" + big_endian(picture.columns) + big_endian(picture.rows) +
                   std::string{picture.depth, picture.colour_type, 0, 0, picture.interlace});
  for (const std::string_view body : std::span(pieces).subspan(1)) {
    if (body.size() >= 4) png += png_chunk(std::string(body));
  }
  std::string scanlines(pieces.front());
  scanlines.resize((pixels * 8) + (std::size_t{picture.rows} * 7));  // enough for any type
  png += png_chunk("IDAT" + deflated(scanlines)) + png_chunk("IEND");

  terrain::HeightmapOptions options;
  if (picture.scale % 2 == 1) options.metres_per_pixel = static_cast<float>(picture.scale) / 32;
  if (picture.scale % 4 >= 2) options.height_m = terrain::kMaxHeightM;
  if (const int encoding = picture.encoding % 4; encoding > 0) {
    options.encoding = static_cast<terrain::HeightEncoding>(encoding - 1);
  }
  return is_valid(terrain::parse_heightmap(png, "a.png", options));
}

std::string seed_of(const Picture& picture, std::vector<std::string> chunks = {}) {
  chunks.insert(chunks.begin(), std::string("\0\1\2\3\4\1\2\3\4\0\1\2\3\4", 14));
  return std::string(reinterpret_cast<const char*>(&picture), sizeof picture) + joined(chunks);
}

// Also keeps the fuzzer to the files among its seeds.
bool is_worth_building(std::string_view text) {
  Result<TomlTable> file = TomlTable::parse(text, "map.toml");
  if (!accepted(file)) return false;
  const auto size_m = file->table("generator").numbers("size_m", {0, terrain::kMaxSideM}, 2, 2);
  return size_m[0] * size_m[1] <= kMaxHeights * square(kCellM) &&
         file->table("terrain").text("file", "").find_first_of("/\\") == std::string::npos;
}

bool read_map(std::string_view text) {
  if (!is_worth_building(text)) return false;
  const auto map = terrain::parse_map(text, "map", "map.toml", "tests/fuzz/seeds");
  if (!accepted(map)) return false;
  check_sound(map->terrain);
  REDOUBT_CHECK(map->base.has_value() != map->spawns.empty());
  std::vector<terrain::Marker> markers = map->spawns;
  if (map->base) markers.push_back(*map->base);
  for (const auto& marker : markers) {
    check_inside(at_height(marker.at, marker.y.value_or(0)), map->terrain);
  }
  for (const terrain::Prop& prop : map->dressing.props) {
    REDOUBT_CHECK(map->terrain.contains(flat(prop.at)) && std::isfinite(prop.at.y));
  }
  return true;
}

std::optional<defense::Rules> lender(std::string_view name) {
  static const defense::Rules kRules =
      defense::parse_rules(fixture("server/games/defense/rules/campaign.toml"), "campaign", "")
          .value();
  return name == kRules.name ? std::optional(kRules) : std::nullopt;
}

bool read_rules(std::string_view text) {
  const auto rules = defense::parse_rules(text, "rules", "rules.toml", lender);
  if (!accepted(rules)) return false;
  REDOUBT_CHECK(std::ranges::count(rules->enemies, defense::Gait::foot, &defense::EnemyKind::gait) >
                0);
  REDOUBT_CHECK(!rules->structures.empty() &&
                rules->repeated_waves <= std::max<std::size_t>(1, rules->waves.size()));
  for (const defense::StructureKind& kind : rules->structures) {
    for (const KindId upgrade : kind.upgrades) REDOUBT_CHECK(upgrade < rules->structures.size());
    REDOUBT_CHECK(kind.worth() >= 0 && kind.health >= 1 && kind.reload_s > 0);
  }
  REDOUBT_CHECK(std::ranges::is_sorted(rules->waves, {}, &defense::Wave::start_s));
  for (const defense::Wave& wave : rules->waves) {
    REDOUBT_CHECK((rules->script || !wave.groups.empty()) && wave.spread_s > 0);
    for (const auto& group : wave.groups) REDOUBT_CHECK(group.kind < rules->enemies.size());
  }
  return true;
}

bool read_rally_rules(std::string_view text) {
  const auto rules = rally::parse_rules({"rules", std::string(text)}, "rules.toml");
  if (!accepted(rules)) return false;
  REDOUBT_CHECK(rules->flags >= 1 && rules->cars <= rally::kMaxCars && rules->duration_s > 0);
  REDOUBT_CHECK(rules->tuning.top_speed_mps > 0 && rules->tuning.grip > 0);
  return true;
}

}  // namespace

std::vector<Reader> readers() {
  const std::string grid = fixture("tests/fuzz/seeds/yard.map");
  const std::string on_file = fixture("tests/fuzz/seeds/on_file.toml");
  const auto on = [&](std::string_view file) { return replaced(on_file, R"(yard.map")", file); };
  std::vector<Reader> all{
      {"grid", Form::text, read_grid, {grid, as_saved_on_windows(grid)}},
      {"scenario",
       Form::text,
       read_scenario,
       {"version 1\n0\tan old yard.map\t8\t6\t0\t1\t7\t5\t9.24\n"}},
      {"png", Form::binary, read_png, {fixture("tests/fuzz/seeds/hill.png")}},
      {"pixels",
       Form::binary,
       read_pixels,
       {seed_of({4, 4, 8, 0}), seed_of({9, 9, 16, 6, 1, 35, 1}), seed_of({1030, 3, 1, 0}),
        seed_of({5, 3, 2, 3, 0, 2}, {"PLTEaaabbbcccddd", "tRNSab"}),
        seed_of({5, 3, 2, 3, 0, 0, 3}, {"PLTEazAbyBcxCdwD", std::string("tRNSa\0", 6)})}},
      {"map",
       Form::text,
       read_map,
       {fixture("tests/terrain/fixtures/hills_v1.toml"), fixture("tests/fuzz/seeds/works.toml"),
        on_file, on("faces.obj\"\nscale = 2"), on("scene.gltf\"\nup = 'y'"),
        on("hill.png\"\nscale = 4\nheight_m = 9\nencoding = 'grey'")}},
      {"rules",
       Form::text,
       read_rules,
       {fixture("tests/games/defense/fixtures/rules_v1.toml"),
        fixture("server/games/defense/rules/campaign.toml"),
        fixture("server/games/defense/rules/endless.toml")}},
      {"rally",
       Form::text,
       read_rally_rules,
       {fixture("tests/games/rally/fixtures/rules_v1.toml")}},
  };
  std::ranges::move(mesh_readers(), std::back_inserter(all));
  return all;
}

}  // namespace redoubt::fuzz
