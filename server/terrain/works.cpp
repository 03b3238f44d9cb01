#include "server/terrain/works.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "server/terrain/deck.hpp"
#include "server/terrain/generate.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::size_t kMaxEarthworks = 128;
constexpr std::size_t kMaxDecks = 128;
constexpr std::size_t kMaxBlocks = 1024;
// An end that rests on the ground is sunk into it, so that it leaves no lip to stop a vehicle.
constexpr float kDeckSinkM = 0.15F;

Result<> build(const WrittenEarthwork& work, PlacedTerrain& on) {
  const Result<Marker> from = place_point(work.ends.from, on);
  if (!from) return fail(from.error());
  const Result<Marker> to = place_point(work.ends.to, on);
  if (!to) return fail(to.error());
  level_ground(on.terrain, {at_height(from->at, from->y.value()), at_height(to->at, to->y.value()),
                            work.width_m, work.bank_m});
  return {};
}

Result<Vec3> place_deck_end(const WrittenPoint& point, const PlacedTerrain& on) {
  const Result<Marker> end = place_point(point, on);
  if (!end) return fail(end.error());
  if (end->y) return at_height(end->at, *end->y);
  if (on.terrain.ground.empty()) {
    return fail(point.place, "a deck on a mesh needs the height of each end", "write [x, y, z]");
  }
  return at_height(end->at, on.terrain.ground.height_at(end->at) - kDeckSinkM);
}

Result<> build(const WrittenDeck& deck, PlacedTerrain& on) {
  const Result<Vec3> from = place_deck_end(deck.ends.from, on);
  if (!from) return fail(from.error());
  const Result<Vec3> to = place_deck_end(deck.ends.to, on);
  if (!to) return fail(to.error());
  if (distance(flat(*from), flat(*to)) < 1) {
    return fail(deck.ends.to.place, "the deck is shorter than 1 m",
                "from and to are the middles of its two ends");
  }
  Mesh& mesh = on.terrain.mesh;
  const std::size_t first = mesh.vertices.size();
  add_deck(mesh, {*from, *to, deck.width_m, deck.arch_m, deck.parapet_m});
  for (const Vec3 vertex : std::span(mesh.vertices).subspan(first)) {
    if (!on.terrain.contains(flat(vertex)) || std::abs(vertex.y) > kMaxHeightM) {
      return fail(deck.ends.from.place, "the deck reaches off the map", "move it or narrow it");
    }
  }
  return {};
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

Result<> build(const WrittenBlock& block, PlacedTerrain& on) {
  const Result<Rectangle> area = place_rectangle(block.corners, on, "block");
  if (!area) return fail(area.error());
  const std::string& place = block.corners.from.place;
  if (!area->y && on.terrain.ground.empty()) {
    return fail(place, "a block on a mesh needs the height of its floor", "write from = [x, y, z]");
  }
  const auto [lowest, highest] = area->y ? std::pair(*area->y, *area->y)
                                         : heights_under(on.terrain.ground, area->min, area->max);
  if (highest + block.height_m > kMaxHeightM) {
    return fail(place, fmt::format("the block's top is above {} m", kMaxHeightM));
  }
  on.terrain.blocks.push_back(
      {at_height(area->min, lowest), at_height(area->max, highest + block.height_m)});
  return {};
}

template <class Work>
Result<> build_each(const std::vector<Work>& works, PlacedTerrain& on) {
  for (const Work& work : works) {
    if (Result<> built = build(work, on); !built) return built;
  }
  return {};
}

}  // namespace

Works read_works(TomlTable file) {
  Works works;
  for (TomlTable& table : file.tables("earthwork", kMaxEarthworks)) {
    works.earthworks.push_back({{{table, "from", 3}, {table, table.has("to") ? "to" : "from", 3}},
                                table.number("width_m", {0, kMaxSideM}),
                                table.number("bank_m", {1, kMaxSideM}, 8)});
  }
  if (!works.earthworks.empty() && file.has("terrain")) {
    file.reject("earthwork", "an earthwork shapes only the ground of [generator]",
                "shape a terrain file in the program that made it");
  }
  for (TomlTable& table : file.tables("deck", kMaxDecks)) {
    works.decks.push_back({{{table, "from"}, {table, "to"}},
                           table.number("width_m", {2, 200}),
                           table.number("arch_m", {0, 50}, 0),
                           table.number("parapet_m", {0, 5}, 0)});
  }
  for (TomlTable& table : file.tables("block", kMaxBlocks)) {
    works.blocks.push_back(
        {{{table, "from"}, {table, "to", 2, 2}}, table.number("height_m", {0.5, 100}, 3)});
  }
  return works;
}

Result<> build_works(const Works& works, PlacedTerrain& on) {
  return build_each(works.earthworks, on)
      .and_then([&] { return build_each(works.decks, on); })
      .and_then([&] { return build_each(works.blocks, on); });
}

}  // namespace redoubt::terrain
