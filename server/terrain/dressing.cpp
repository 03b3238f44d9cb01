#include "server/terrain/dressing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "shared/core/random.hpp"
#include "shared/core/text.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::size_t kMaxDescriptionBytes = 200;
constexpr std::size_t kMaxNoBuildAreas = 256;

std::string one_of(TomlTable table, std::string_view key, const std::vector<std::string>& names,
                   std::optional<std::size_t> fallback = {}) {
  return names[table.choice(key, names, fallback)];
}

WrittenProp read_prop(TomlTable table) {
  WrittenProp prop{one_of(table, "model",
                          {"tree", "pine", "dead_tree", "rock", "bush", "cactus", "tent", "banner",
                           "torch", "ruin"}),
                   {table, "at"}};
  if (table.has("turn_degrees")) prop.turn_degrees = table.number("turn_degrees", {-360, 360});
  prop.scale = table.number("scale", {0.1, 10}, 1);
  prop.count = table.integer<std::uint32_t>("count", {1, kMaxProps}, 1);
  prop.spread_m = table.number("spread_m", {0, kMaxSideM}, 0);
  if (prop.count > 1 && prop.spread_m == 0) {
    table.lack("count", "several props would stand on one spot", "give them a spread_m");
  }
  return prop;
}

// A prop that has yet to be placed on a floor.
struct Planting {
  Prop prop;
  const WrittenProp* written;
  float wanted_y;
  std::optional<float> floor_y;

  void offer(float y) {
    if (!floor_y || std::abs(y - wanted_y) < std::abs(*floor_y - wanted_y)) floor_y = y;
  }
};

Vec2 within_unit_circle(Random& random) {
  while (true) {
    const Vec2 point{random.between(-1, 1), random.between(-1, 1)};
    if (length_squared(point) <= 1) return point;
  }
}

// Each table has its own random numbers, so editing one leaves the others' props where they are.
void strew(const WrittenProp& written, const Marker& centre, std::vector<Planting>& plantings) {
  Random random(1, std::lround(centre.at.x), std::lround(centre.at.z));
  for (const char letter : written.model) random = Random(random.next(), letter);
  for (std::uint32_t i = 0; i < written.count; ++i) {
    Prop prop{written.model, at_height(centre.at, 0), 0, written.scale};
    if (written.spread_m > 0) {
      prop.at += at_height(within_unit_circle(random) * written.spread_m, 0);
      prop.turn_degrees = random.between(0, 360);
      prop.scale *= random.between(0.75F, 1.25F);
    }
    prop.turn_degrees = written.turn_degrees.value_or(prop.turn_degrees);
    plantings.push_back({std::move(prop), &written, centre.y.value_or(-kMaxHeightM)});
  }
}

// One pass over the triangles, each of which looks only at the props within its range of x.
void offer_floors(const Mesh& mesh, std::vector<Planting>& plantings) {
  const auto x_of = [](const Planting& planting) { return planting.prop.at.x; };
  std::ranges::stable_sort(plantings, {}, x_of);
  for (const auto& corners : mesh.triangles) {
    const Vec3 a = mesh.vertices[corners[0]];
    const Vec3 b = mesh.vertices[corners[1]];
    const Vec3 c = mesh.vertices[corners[2]];
    if (glm::cross(b - a, c - a).y <= 0) continue;
    for (auto each = std::ranges::lower_bound(plantings, std::min({a.x, b.x, c.x}), {}, x_of);
         each != plantings.end() && x_of(*each) <= std::max({a.x, b.x, c.x}); ++each) {
      if (const auto y = height_over(flat(each->prop.at), a, b, c)) each->offer(*y);
    }
  }
}

// From the floor to the top of the blocks that stand on it there.
float climb_blocks(const Terrain& terrain, Vec3 at) {
  float y = at.y;
  for (const Box& block : terrain.blocks) {
    if (intersect(block, {at, at + Vec3{0, 1, 0}})) y = std::max(y, block.max.y);
  }
  return y;
}

Result<std::vector<Prop>> place_props(std::span<const WrittenProp> tables,
                                      const PlacedTerrain& on) {
  const Terrain& terrain = on.terrain;
  std::vector<Planting> plantings;
  for (const WrittenProp& written : tables) {
    const Result<Marker> centre = place_point(written.at, on);
    if (!centre) return fail(centre.error());
    strew(written, *centre, plantings);
  }
  offer_floors(terrain.mesh, plantings);

  std::vector<Prop> props;
  for (Planting& planting : plantings) {
    Vec3& at = planting.prop.at;
    const bool strewn = planting.written->spread_m > 0;
    if (!terrain.contains(flat(at))) continue;
    if (!terrain.ground.empty()) planting.offer(terrain.ground.height_at(flat(at)));
    if (!planting.floor_y) {
      if (strewn) continue;
      return fail(planting.written->at.place, "there is no floor under this prop");
    }
    at.y = climb_blocks(terrain, at_height(flat(at), *planting.floor_y));
    if (!strewn || at.y == *planting.floor_y) props.push_back(std::move(planting.prop));
  }
  return props;
}

}  // namespace

WrittenDressing read_dressing(TomlTable file) {
  WrittenDressing dressing;
  const std::string& description = dressing.plain.description = file.text("description", "");
  if (description.size() > kMaxDescriptionBytes || description != printable(description)) {
    file.reject("description", fmt::format("description must be one line of at most {} bytes",
                                           kMaxDescriptionBytes));
  }
  dressing.plain.theme = one_of(file, "theme", {"grass", "desert", "snow", "ash"}, 0);
  dressing.plain.enemy_health = file.number("enemy_health", {0.1, 10}, 1);
  for (const TomlTable& table : file.tables("no_build", kMaxNoBuildAreas)) {
    dressing.no_build.push_back({{table, "from", 2, 2}, {table, "to", 2, 2}});
  }
  std::size_t props = 0;
  for (TomlTable& table : file.tables("prop", kMaxProps)) {
    props += dressing.props.emplace_back(read_prop(table)).count;
    if (props > kMaxProps) {
      table.reject("count", fmt::format("the map has more than {} props", kMaxProps));
    }
  }
  return dressing;
}

Result<Dressing> place_dressing(const WrittenDressing& written, const PlacedTerrain& on) {
  Dressing dressing = written.plain;
  for (const WrittenPair& corners : written.no_build) {
    const Result<Rectangle> area = place_rectangle(corners, on, "no_build rectangle");
    if (!area) return fail(area.error());
    dressing.no_build.push_back(
        {at_height(area->min, -kMaxHeightM), at_height(area->max, kMaxHeightM)});
  }
  return place_props(written.props, on).map([&](std::vector<Prop> props) {
    dressing.props = std::move(props);
    return std::move(dressing);
  });
}

}  // namespace redoubt::terrain
