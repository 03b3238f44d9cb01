#include "server/terrain/generate.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "shared/core/check.hpp"
#include "shared/core/grid.hpp"
#include "shared/core/random.hpp"

namespace redoubt::terrain {
namespace {

// Each layer of noise is half as wide as the one before. They sum to 1.
constexpr std::array kLayerWeights{0.72, 0.2, 0.08};

int cells_along(float side_m) {
  REDOUBT_CHECK(side_m > 0 && side_m <= kMaxSideM);
  return static_cast<int>(std::ceil(side_m / kCellM));
}

Terrain level_grid(int columns, int rows, float spacing_m) {
  Terrain terrain;
  terrain.size_m = Vec2{static_cast<float>(columns), static_cast<float>(rows)} * spacing_m;
  terrain.ground = {columns + 1, rows + 1, spacing_m,
                    std::vector<float>(static_cast<std::size_t>(columns + 1) * (rows + 1))};
  return terrain;
}

double ease(double from, double to, double share) {
  return from + ((to - from) * share * share * (3 - (2 * share)));
}

// In [0, 1). It uses only arithmetic that IEEE 754 defines exactly, so no libm can change it.
double value_noise(std::uint64_t seed, double u, double v) {
  const double column = std::floor(u);
  const double row = std::floor(v);
  const auto at = [&](std::int64_t right, std::int64_t down) -> double {
    return Random(seed, static_cast<std::int64_t>(column) + right,
                  static_cast<std::int64_t>(row) + down)
        .unit();
  };
  return ease(ease(at(0, 0), at(1, 0), u - column), ease(at(0, 1), at(1, 1), u - column), v - row);
}

}  // namespace

double layered_noise(std::uint64_t seed, double u, double v) {
  Random layer_seeds(seed);
  double sum = 0;
  for (const double weight : kLayerWeights) {
    // Turning each layer, by the angle of a 3-4-5 triangle, hides the lattice.
    const double turned_u = (0.8 * u) - (0.6 * v);
    const double turned_v = (0.6 * u) + (0.8 * v);
    sum += weight * value_noise(layer_seeds.next(), turned_u, turned_v);
    u = 2 * turned_u;
    v = 2 * turned_v;
  }
  return sum;
}

Terrain flat_ground(Vec2 size_m) {
  const int columns = cells_along(size_m.x);
  const int rows = cells_along(size_m.z);
  const int step = std::gcd(columns, rows);
  return level_grid(columns / step, rows / step, static_cast<float>(step) * kCellM);
}

Terrain generate_terrain(const Landscape& landscape) {
  REDOUBT_CHECK(landscape.relief_m >= 0 && landscape.relief_m <= kMaxHeightM);
  REDOUBT_CHECK(landscape.feature_m >= kCellM);
  if (landscape.relief_m == 0) return flat_ground(landscape.size_m);

  Terrain terrain =
      level_grid(cells_along(landscape.size_m.x), cells_along(landscape.size_m.z), kCellM);
  const double step = kCellM / static_cast<double>(landscape.feature_m);
  auto height = terrain.ground.heights_m.begin();
  for (int row = 0; row < terrain.ground.rows; ++row) {
    for (int column = 0; column < terrain.ground.columns; ++column) {
      const double share = layered_noise(landscape.seed, column * step, row * step);
      *height++ = static_cast<float>(landscape.relief_m * share);
    }
  }
  return terrain;
}

void level_ground(Terrain& terrain, const Earthwork& work) {
  if (terrain.ground.spacing_m != kCellM) {  // flat ground, on too coarse a grid to shape
    terrain.ground =
        level_grid(cells_along(terrain.size_m.x), cells_along(terrain.size_m.z), kCellM).ground;
  }
  const Vec2 from = flat(work.from);
  const float span_m = distance(from, flat(work.to));
  auto height = terrain.ground.heights_m.begin();
  for (int row = 0; row < terrain.ground.rows; ++row) {
    for (int column = 0; column < terrain.ground.columns; ++column, ++height) {
      const Vec2 point = flat(terrain.ground.corner(column, row));
      const Vec2 middle = nearest_on_segment(point, from, flat(work.to));
      const float outside = (distance(point, middle) - (work.width_m / 2)) / work.bank_m;
      if (outside >= 1) continue;
      const float along = span_m > 0 ? distance(from, middle) / span_m : 0;
      const float y = work.from.y + ((work.to.y - work.from.y) * along);
      *height = static_cast<float>(ease(y, *height, std::max(outside, 0.0F)));
    }
  }
}

}  // namespace redoubt::terrain
