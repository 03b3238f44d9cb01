#include "server/map_images/ground_features.hpp"

#include <span>

#include "server/terrain/generate.hpp"

namespace redoubt::map_images {
namespace {

constexpr float kCellSideM = 0.5F;
constexpr float kMaxCellsAlong = 1024;
constexpr float kNoFloorY = -4 * terrain::kMaxHeightM;
constexpr float kFarM = 30;
constexpr float kHeadroomM = 1.5F;
constexpr float kMinHeightSpanM = 12;  // as in the browser's surfaces.ts
constexpr float kCampRadiusM = 4;
constexpr float kRoadBerthM = 3;

using Layer = Canvas<float>;

template <class Visit>
void each_cell(const Layer& layer, const Visit& visit) {
  for (int row = 0; row < layer.height(); ++row) {
    for (int column = 0; column < layer.width(); ++column) visit(column, row);
  }
}

// A box filter, applied twice on each axis, which approximates a Gaussian.
Layer blurred(Layer layer, float radius_m) {
  const int reach = std::max(1, static_cast<int>(radius_m / layer.pixel_m() / 2));
  std::vector<float> line;
  for (const bool down : {false, true, false, true}) {
    const auto cell = [&](int along, int across) -> float& {
      return down ? layer.at(across, along) : layer.at(along, across);
    };
    line.resize(down ? layer.height() : layer.width());
    for (int across = 0; across < (down ? layer.width() : layer.height()); ++across) {
      double sum = 0;
      for (int i = -reach; i <= reach; ++i) sum += cell(i, across);
      for (int i = 0; i < std::ssize(line); ++i) {
        line[i] = static_cast<float>(sum / ((2 * reach) + 1));
        sum += cell(i + reach + 1, across) - cell(i - reach, across);
      }
      for (int i = 0; i < std::ssize(line); ++i) cell(i, across) = line[i];
    }
  }
  return layer;
}

// Calls visit(y, cell) for each cell under a triangle that faces up.
template <class Visit>
void under_floors(const terrain::Mesh& mesh, Layer& layer, const Visit& visit) {
  for (const auto& corners : mesh.triangles) {
    const Vec3 a = mesh.vertices[corners[0]];
    const Vec3 b = mesh.vertices[corners[1]];
    const Vec3 c = mesh.vertices[corners[2]];
    if (glm::cross(b - a, c - a).y <= 0) continue;
    layer.paint_over(flat(glm::min(a, glm::min(b, c))), flat(glm::max(a, glm::max(b, c))),
                     [&](Vec2 point, float& cell) {
                       if (const auto y = terrain::height_over(point, a, b, c))
                         visit(point, *y, cell);
                     });
  }
}

float at_point(const Layer& layer, Vec2 point) {
  return layer.at(static_cast<int>(point.x / layer.pixel_m()),
                  static_cast<int>(point.z / layer.pixel_m()));
}

// Cells with no floor take a neighbour's height, so that the mesh's rim is not a cliff.
void fill_holes(Layer& heights) {
  const auto borrow = [&](int column, int row, int step) {
    float& y = heights.at(column, row);
    if (y == kNoFloorY)
      y = std::max(heights.at(column + step, row), heights.at(column, row + step));
  };
  for (int round = 0; round < 2; ++round) {
    each_cell(heights, [&](int column, int row) { borrow(column, row, -1); });
    each_cell(heights, [&](int column, int row) {
      borrow(heights.width() - 1 - column, heights.height() - 1 - row, 1);
    });
  }
}

Layer floor_heights(const terrain::Terrain& terrain, Layer heights) {
  if (terrain.ground.empty()) {
    under_floors(terrain.mesh, heights, [](Vec2, float y, float& top) { top = std::max(top, y); });
    fill_holes(heights);
  } else {
    heights.paint_over({}, terrain.size_m,
                       [&](Vec2 point, float& y) { y = terrain.ground.height_at(point); });
  }
  return heights;
}

// A two-pass distance transform, accurate to within a twelfth.
Layer distances_to_blocks(std::span<const Box> blocks, Layer distances) {
  const Vec2 margin{distances.pixel_m(), distances.pixel_m()};
  for (const Box& block : blocks) {
    distances.paint_over(
        flat(block.min) - margin, flat(block.max) + margin, [&](Vec2 at, float& m) {
          m = std::min(m, length({std::max({block.min.x - at.x, at.x - block.max.x, 0.0F}),
                                  std::max({block.min.z - at.z, at.z - block.max.z, 0.0F})}));
        });
  }
  const auto carry = [&](int column, int row, int step) {
    const float beside =
        std::min(distances.at(column + step, row), distances.at(column, row + step));
    const float aslant =
        std::min(distances.at(column - 1, row + step), distances.at(column + 1, row + step));
    float& m = distances.at(column, row);
    m = std::min({m, beside + margin.x, aslant + length(margin)});
  };
  each_cell(distances, [&](int column, int row) { carry(column, row, -1); });
  each_cell(distances, [&](int column, int row) {
    carry(distances.width() - 1 - column, distances.height() - 1 - row, 1);
  });
  return distances;
}

// Routes run straight between corners, but a road should curve and keep clear of walls.
std::vector<Vec3> meandering(std::vector<Vec3> route, const Layer& walls) {
  for (Vec3& point : route) {
    const auto sway = [at = point](std::uint64_t seed) {
      return 5 * (static_cast<float>(terrain::layered_noise(seed, at.x / 22, at.z / 22)) - 0.5F);
    };
    point += Vec3{sway(1), 0, sway(2)};
  }
  const auto squeeze = [&](Vec2 at) {
    return kRoadBerthM - std::min(at_point(walls, at), kRoadBerthM);
  };
  for (int round = 0; round < 5; ++round) {
    for (Vec3& point : route) {
      const Vec2 at = flat(point);
      point += 0.6F * Vec3{squeeze(at - Vec2{1, 0}) - squeeze(at + Vec2{1, 0}), 0,
                           squeeze(at - Vec2{0, 1}) - squeeze(at + Vec2{0, 1})};
    }
    for (std::size_t i = 1; i + 1 < route.size(); ++i) {
      route[i] = (route[i - 1] + route[i] + route[i + 1]) / 3.0F;
    }
  }
  return route;
}

Layer distances_to_roads(const GroundPlan& plan, const Layer& heights, const Layer& walls,
                         Layer distances) {
  const auto lay = [&](Vec3 from, Vec3 to, float radius_m) {
    const Vec2 reach{radius_m + 8, radius_m + 8};
    distances.paint_over(flat(glm::min(from, to)) - reach, flat(glm::max(from, to)) + reach,
                         [&](Vec2 at, float& m) {
                           const Vec2 middle = nearest_on_segment(at, flat(from), flat(to));
                           m = std::min(m, std::max(0.0F, distance(at, middle) - radius_m));
                         });
  };
  // A route over a bridge paints no road under it.
  const auto is_on_the_floor = [&](Vec3 point) {
    return std::abs(point.y - at_point(heights, flat(point))) < kHeadroomM;
  };
  for (const Vec3 camp : plan.camps) {
    if (is_on_the_floor(camp)) lay(camp, camp, kCampRadiusM);
  }
  for (const std::vector<Vec3>& route : plan.routes) {
    const std::vector<Vec3> road = meandering(route, walls);
    for (std::size_t i = 1; i < road.size(); ++i) {
      if (is_on_the_floor(route[i - 1]) && is_on_the_floor(route[i])) lay(road[i - 1], road[i], 0);
    }
  }
  return distances;
}

}  // namespace

Canvas<Site> measure_ground(const GroundPlan& plan) {
  const terrain::Terrain& terrain = plan.terrain;
  const float cells =
      std::clamp(std::max(terrain.size_m.x, terrain.size_m.z) / kCellSideM, 1.0F, kMaxCellsAlong);
  const auto layer_of = [&](float value) { return Layer(terrain.size_m, cells, value); };

  const Layer heights = floor_heights(terrain, layer_of(kNoFloorY));
  const Layer smooth = blurred(heights, 1.5F);
  const Layer surroundings = blurred(heights, 9);
  const Layer walls = distances_to_blocks(terrain.blocks, layer_of(kFarM));
  const Layer roads = distances_to_roads(plan, heights, walls, layer_of(kFarM));

  Layer overlap = layer_of(0);
  under_floors(terrain.mesh, overlap, [&](Vec2 point, float y, float& cell) {
    if (std::abs(y - at_point(heights, point)) > kHeadroomM) cell = 1;
  });
  const bool is_all_mesh = terrain.ground.empty();
  Layer shelters = is_all_mesh ? layer_of(0) : overlap;
  Layer trees = layer_of(0);
  for (const terrain::Prop& prop : plan.dressing.props) {
    const bool tree = prop.model == "tree" || prop.model == "pine";
    shelters.stroke(flat(prop.at), flat(prop.at), prop.scale * (tree ? 1.5F : 0.8F), 1);
    if (tree) trees.stroke(flat(prop.at), flat(prop.at), prop.scale * 3, 1);
  }
  shelters = blurred(std::move(shelters), 1.2F);
  trees = blurred(std::move(trees), 3);
  overlap = blurred(std::move(overlap), 1);

  const auto span = std::ranges::minmax(heights.pixels());
  Canvas<Site> sites(terrain.size_m, cells, {});
  each_cell(heights, [&](int column, int row) {
    Site& site = sites.at(column, row);
    const Vec2 rise{smooth.at(column + 1, row) - smooth.at(column - 1, row),
                    smooth.at(column, row + 1) - smooth.at(column, row - 1)};
    site[altitude] =
        (heights.at(column, row) - span.min) / std::max(span.max - span.min, kMinHeightSpanM);
    site[slope] = length(rise) / (2 * heights.pixel_m());
    site[hollow_m] = surroundings.at(column, row) - smooth.at(column, row);
    site[wall_m] = walls.at(column, row);
    site[road_m] = roads.at(column, row);
    site[shelter] = shelters.at(column, row);
    site[canopy] = trees.at(column, row);
    site[storeyed] = is_all_mesh ? overlap.at(column, row) : 0;
  });
  return sites;
}

}  // namespace redoubt::map_images
