#include "server/nav/polygons.hpp"

#include <DetourTileCacheBuilder.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

#include "server/nav/convex_partition.hpp"

namespace redoubt::nav {
namespace {

// A bump allocator for Detour's working memory, freed all at once.
class Arena final : public dtTileCacheAlloc {
 public:
  void reset() override { used_ = 0; }
  void free(void* /*block*/) override {}

  void* alloc(std::size_t bytes) override {
    const std::size_t start = used_;
    used_ += (bytes / sizeof(std::max_align_t)) + 1;
    return used_ <= memory_.size() ? &memory_[start] : nullptr;
  }

 private:
  std::vector<std::max_align_t> memory_ =
      std::vector<std::max_align_t>(std::size_t{512} * 1024 / sizeof(std::max_align_t));
  std::size_t used_ = 0;
};

// One layer being converted to polygons.
struct Floor {
  const Layer& layer;
  std::uint8_t index;
  VoxelBytes areas;
  int climb_voxels;

  [[nodiscard]] bool joined(int voxel, int other) const {
    return areas[voxel] == areas[other] &&
           std::abs(layer.heights[voxel] - layer.heights[other]) <= climb_voxels;
  }

  [[nodiscard]] Vec2 corner(int x, int z) const {
    return flat(layer.corner) + Vec2{static_cast<float>(x), static_cast<float>(z)} * kVoxelM;
  }
};

// Detour notes at most 16 neighbours of a region, and writes past its array if there are more. A
// region's neighbours all lie in the rows above and below it, so eight runs in a row are safe.
bool suits_detour(const Floor& floor) {
  constexpr int kMaxRuns = 8;
  for (int row = 0; row < kTileVoxels * kTileVoxels; row += kTileVoxels) {
    int open_runs = static_cast<int>(floor.areas[row] == kOpen);
    int rubble_runs = static_cast<int>(floor.areas[row] == kRubble);
    for (int voxel = row + 1; voxel < row + kTileVoxels; ++voxel) {
      if (floor.joined(voxel, voxel - 1)) continue;
      open_runs += static_cast<int>(floor.areas[voxel] == kOpen);
      rubble_runs += static_cast<int>(floor.areas[voxel] == kRubble);
    }
    if (std::max(open_runs, rubble_runs) > kMaxRuns) return false;
  }
  return true;
}

bool trace_contours(const Floor& floor, Arena& arena, dtTileCacheContourSet& contours) {
  constexpr int kMaxRegions = 0xF8;  // higher numbers stand for the sides of the tile
  dtTileCacheLayerHeader header{.width = kTileVoxels, .height = kTileVoxels};
  VoxelBytes heights = floor.layer.heights;
  VoxelBytes areas = floor.areas;
  VoxelBytes steps = floor.layer.steps;
  VoxelBytes regions;
  dtTileCacheLayer layer{&header, 0, heights.data(), areas.data(), steps.data(), regions.data()};
  return dtStatusSucceed(dtBuildTileCacheRegions(&arena, layer, floor.climb_voxels)) &&
         layer.regCount <= kMaxRegions &&
         dtStatusSucceed(dtBuildTileCacheContours(&arena, layer, floor.climb_voxels, 0, contours));
}

bool add_region(const Floor& floor, const dtTileCacheContour& traced,
                std::vector<Polygon>& polygons) {
  constexpr unsigned kNoPortal = 0x0F;
  thread_local std::vector<ContourCorner> contour;
  contour.clear();
  const auto vertex = [&](int i) { return traced.verts + (std::ptrdiff_t{i} * 4); };
  // Detour winds the other way round.
  for (int i = traced.nverts - 1; i >= 0; --i) {
    const unsigned edge_flags = vertex((i > 0 ? i : traced.nverts) - 1)[3];
    contour.push_back(
        {floor.corner(vertex(i)[0], vertex(i)[2]), (edge_flags & kNoPortal) != kNoPortal});
  }
  return contour.empty() ||
         partition_contour(contour, {.layer = floor.index, .rubble = traced.area == kRubble},
                           polygons);
}

// Detour says nothing when a region has a hole, which its contour paves over. The area shows it.
bool covers_exactly(const Floor& floor, std::span<const Polygon> polygons) {
  float area_m2 = 0;
  for (const Polygon& polygon : polygons) {
    for (std::size_t i = 1; i + 1 < polygon.corner_count; ++i) {
      const float triangle = cross(polygon.corners[i] - polygon.corners[0],
                                   polygon.corners[i + 1] - polygon.corners[0]) /
                             2;
      if (triangle <= 0) return false;
      area_m2 += triangle;
    }
  }
  const auto walkable = std::ssize(floor.areas) - std::ranges::count(floor.areas, kSolid);
  return area_m2 == static_cast<float>(walkable) * square(kVoxelM);
}

bool cut_with_detour(const Floor& floor, std::vector<Polygon>& polygons) {
  thread_local Arena arena;
  arena.reset();
  dtTileCacheContourSet contours{};
  if (!suits_detour(floor) || !trace_contours(floor, arena, contours)) return false;
  const std::size_t first = polygons.size();
  const auto add = [&](const dtTileCacheContour& each) {
    return add_region(floor, each, polygons);
  };
  if (!std::all_of(contours.conts, contours.conts + contours.nconts, add) ||
      !covers_exactly(floor, std::span(polygons).subspan(first))) {
    polygons.resize(first);
    return false;
  }
  join_shared_edges(polygons, first, flat(floor.layer.corner));
  return true;
}

// Takes each run of voxels, and grows it along z for as long as it stays whole.
void cut_into_rectangles(Floor& floor, int longest, std::vector<Polygon>& polygons) {
  for (int start = 0; start < kTileVoxels * kTileVoxels; ++start) {
    if (floor.areas[start] == kSolid) continue;
    const int x = start % kTileVoxels;
    const int z = start / kTileVoxels;
    int width = 1;
    while (width < longest && x + width < kTileVoxels &&
           floor.joined(start + width - 1, start + width))
      ++width;
    const auto row_continues = [&](int row) {
      for (int voxel = row; voxel < row + width; ++voxel) {
        if (!floor.joined(voxel, voxel - kTileVoxels)) return false;
      }
      return true;
    };
    int depth = 1;
    while (depth < longest && z + depth < kTileVoxels &&
           row_continues(start + (depth * kTileVoxels)))
      ++depth;

    Polygon& polygon = polygons.emplace_back(
        Polygon{.corners = {floor.corner(x, z), floor.corner(x + width, z),
                            floor.corner(x + width, z + depth), floor.corner(x, z + depth)},
                .corner_count = 4,
                .layer = floor.index,
                .rubble = floor.areas[start] == kRubble});
    polygon.across.fill(Polygon::kGate);
    for (int row = 0; row < depth; ++row)
      std::fill_n(&floor.areas[start + (row * kTileVoxels)], width, kSolid);
  }
}

void add_outline_and_gates(Tile& tile, std::uint16_t index) {
  Polygon& polygon = tile.polygons[index];
  Outline& outline = tile.outlines.emplace_back();
  Vec2 sum;
  for (std::size_t edge = 0; edge < polygon.corner_count; ++edge) {
    const Vec2 from = polygon.corners[edge];
    const Vec2 along = direction(polygon.edge_end(edge) - from);
    outline.inward_x[edge] = -along.z;
    outline.inward_z[edge] = along.x;
    outline.offset[edge] = -cross(along, from);
    if (polygon.across[edge] == Polygon::kGate)
      tile.gates.push_back({from, polygon.edge_end(edge), index});
    sum += from;
  }
  polygon.centre = sum * (1 / static_cast<float>(polygon.corner_count));
}

// Each square's hint is a polygon that holds its middle.
void add_hints(Tile& tile, std::uint16_t index) {
  const Polygon& polygon = tile.polygons[index];
  Cell min{Tile::kHintSide, Tile::kHintSide};
  Cell max;
  for (const Vec2 corner : std::span(polygon.corners).first(polygon.corner_count)) {
    const Cell square = tile.hint_square_at(corner);
    min = {std::min(min.x, square.x), std::min(min.z, square.z)};
    max = {std::max(max.x, square.x), std::max(max.z, square.z)};
  }
  const Vec2 first_middle = flat(tile.layers.front().corner) + Vec2{0.5F, 0.5F} * Tile::kHintM;
  for (int z = min.z; z <= max.z; ++z) {
    for (int x = min.x; x <= max.x; ++x) {
      const Vec2 middle =
          first_middle + Vec2{static_cast<float>(x), static_cast<float>(z)} * Tile::kHintM;
      if (tile.outlines[index].contains(middle)) tile.hints[(z * Tile::kHintSide) + x] = index;
    }
  }
}

}  // namespace

void cut_polygons(Tile& tile, std::span<const Obstacle> obstacles, const Agent& agent, Cut cut) {
  tile.polygons.clear();
  tile.outlines.clear();
  tile.gates.clear();
  for (std::size_t i = 0; i < tile.layers.size(); ++i) {
    const Layer& layer = tile.layers[i];
    Floor floor{layer, static_cast<std::uint8_t>(i), carved_areas(layer, obstacles, agent),
                agent.climb_voxels};
    if (cut == Cut::rectangles) {
      cut_into_rectangles(floor, kTileVoxels, tile.polygons);
    } else if (!cut_with_detour(floor, tile.polygons)) {
      // All walkers in a polygon share one heading, which would not suit a long strip.
      cut_into_rectangles(floor, kTileVoxels / 8, tile.polygons);
    }
  }
  tile.hints.fill(0);
  for (std::size_t i = 0; i < tile.polygons.size(); ++i) {
    add_outline_and_gates(tile, static_cast<std::uint16_t>(i));
    if (cut == Cut::detour && tile.polygons.size() > 1)
      add_hints(tile, static_cast<std::uint16_t>(i));
  }
  std::ranges::sort(tile.gates, {}, &Gate::line);
}

}  // namespace redoubt::nav
