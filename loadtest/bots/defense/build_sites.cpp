#include "loadtest/bots/defense/build_sites.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace redoubt::loadtest::defense {
namespace {

constexpr float kReachM = 48;        // from the base, along each axis
constexpr float kWalkableStepM = 2;  // between the centres of neighbouring cells
constexpr float kLevelStepM = 0.6F;

struct Floor {
  float y = 0;
  bool reached = false;
};

using Floors = std::multimap<Cell, Floor>;

Vec3 to_vec(const wire::Vec3& point) { return {point.x(), point.y(), point.z()}; }

// Visits each cell of the map that is within reach of the base and has its centre in the rectangle.
template <class Visit>
void for_each_cell(const wire::MapInfo& map, Vec2 min, Vec2 max, Visit visit) {
  const Vec2 base = flat(to_vec(*map.base()));
  const Vec2 half{kCellM / 2, kCellM / 2};
  const Vec2 low{std::max({0.0F, base.x - kReachM, min.x}),
                 std::max({0.0F, base.z - kReachM, min.z})};
  const Vec2 high{std::min({map.size_x_m(), base.x + kReachM, max.x}),
                  std::min({map.size_z_m(), base.z + kReachM, max.z})};
  const Cell first = cell_at(low + half);
  const Cell last = cell_at(high - half);
  for (int z = first.z; z <= last.z; ++z) {
    for (int x = first.x; x <= last.x; ++x) visit(Cell{x, z});
  }
}

void add_ground(const wire::MapInfo& map, Floors& floors) {
  const wire::HeightGrid* ground = map.ground();
  if (ground == nullptr || flatbuffers::VectorLength(ground->heights_m()) == 0) return;
  for_each_cell(map, {}, {map.size_x_m(), map.size_z_m()}, [&](Cell cell) {
    const Vec2 corner = centre_of(cell) * (1 / ground->spacing_m());
    const auto index = (static_cast<std::uint32_t>(corner.z) * ground->columns()) +
                       static_cast<std::uint32_t>(corner.x);
    if (index < ground->heights_m()->size())
      floors.emplace(cell, Floor{ground->heights_m()->Get(index)});
  });
}

void add_triangle(const wire::MapInfo& map, Vec3 a, Vec3 b, Vec3 c, Floors& floors) {
  const Vec3 normal = glm::cross(b - a, c - a);
  if (normal.y <= 0.7F * glm::length(normal)) return;
  const Vec2 margin{0.01F, 0.01F};
  const Vec2 min = flat(glm::min(a, glm::min(b, c))) - margin;
  for_each_cell(map, min, flat(glm::max(a, glm::max(b, c))), [&](Cell cell) {
    const Vec2 point = centre_of(cell);
    const auto weight = [&](Vec3 from, Vec3 to) {
      return cross(flat(to) - point, flat(from) - point) / normal.y;
    };
    const Vec3 weights{weight(b, c), weight(c, a), weight(a, b)};
    if (std::min({weights.x, weights.y, weights.z}) < 0) return;
    floors.emplace(cell, Floor{glm::dot(weights, Vec3{a.y, b.y, c.y})});
  });
}

void add_mesh(const wire::MapInfo& map, Floors& floors) {
  const std::size_t vertices = flatbuffers::VectorLength(map.mesh_vertices());
  for (std::uint32_t i = 0; i + 2 < flatbuffers::VectorLength(map.mesh_indices()); i += 3) {
    const auto& indices = *map.mesh_indices();
    if (std::max({indices[i], indices[i + 1], indices[i + 2]}) >= vertices) continue;
    const auto corner = [&](std::uint32_t at) {
      return to_vec(*map.mesh_vertices()->Get(indices[at]));
    };
    add_triangle(map, corner(i), corner(i + 1), corner(i + 2), floors);
  }
}

void remove_blocks(const wire::MapInfo& map, Floors& floors) {
  if (map.blocks() == nullptr) return;
  const Vec2 margin{0.9F,
                    0.9F};  // so that any cell it overlaps goes, and none that it only touches
  for (const wire::Box* block : *map.blocks()) {
    for_each_cell(map, flat(to_vec(block->min())) - margin, flat(to_vec(block->max())) + margin,
                  [&](Cell cell) { floors.erase(cell); });
  }
}

// The floor of the cell that is within a step of the height, or null.
Floor* floor_near(Floors& floors, Cell cell, float y, float step_m) {
  const auto [first, last] = floors.equal_range(cell);
  const auto found = std::find_if(
      first, last, [&](const auto& entry) { return std::abs(entry.second.y - y) <= step_m; });
  return found == last ? nullptr : &found->second;
}

template <class Visit>
void for_each_around(Cell cell, Visit visit) {
  for (int z = -1; z <= 1; ++z) {
    for (int x = -1; x <= 1; ++x) visit(Cell{cell.x + x, cell.z + z}, x != 0 && z != 0);
  }
}

std::vector<BuildSite> walk_from(Vec3 base, Floors& floors) {
  std::vector<BuildSite> reached{{cell_at(flat(base)), base.y}};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const BuildSite here = reached[next];
    for_each_around(here.cell, [&](Cell cell, bool diagonal) {
      Floor* floor = floor_near(floors, cell, here.y, kWalkableStepM);
      if (diagonal || floor == nullptr || floor->reached) return;
      floor->reached = true;
      reached.push_back({cell, floor->y});
    });
  }
  return reached;
}

bool is_reserved(const wire::MapInfo& map, Cell cell) {
  const auto within = [&](const wire::Vec3* centre, float radius_m) {
    return distance(flat(to_vec(*centre)), centre_of(cell)) < radius_m + kCellM;
  };
  const auto covers = [centre = centre_of(cell)](const wire::Box* area) {
    return centre.x >= area->min().x() && centre.x <= area->max().x() &&
           centre.z >= area->min().z() && centre.z <= area->max().z();
  };
  return within(map.base(), map.base_radius_m()) ||
         (map.no_build() != nullptr &&
          std::any_of(map.no_build()->begin(), map.no_build()->end(), covers)) ||
         (map.spawns() != nullptr &&
          std::any_of(map.spawns()->begin(), map.spawns()->end(), [&](const wire::Vec3* spawn) {
            return within(spawn, map.spawn_radius_m());
          }));
}

}  // namespace

std::vector<BuildSite> find_build_sites(const wire::MapInfo& map, Random& random) {
  if (map.base() == nullptr) return {};
  Floors floors;
  add_ground(map, floors);
  add_mesh(map, floors);
  remove_blocks(map, floors);

  std::multimap<std::pair<int, std::uint64_t>, BuildSite> ranked;
  for (const BuildSite& site : walk_from(to_vec(*map.base()), floors)) {
    if (is_reserved(map, site.cell)) continue;
    int rough_neighbours = 0;
    for_each_around(site.cell, [&](Cell cell, bool) {
      if (floor_near(floors, cell, site.y, kLevelStepM) == nullptr) ++rough_neighbours;
    });
    ranked.emplace(std::pair(rough_neighbours, random.next()), site);
  }
  std::vector<BuildSite> sites;
  sites.reserve(ranked.size());
  for (const auto& [rank, site] : ranked) sites.push_back(site);
  return sites;
}

}  // namespace redoubt::loadtest::defense
