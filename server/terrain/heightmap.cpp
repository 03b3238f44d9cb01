#include "server/terrain/heightmap.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/terrain/grey_image.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::terrain {
namespace {

// Every client is sent the ground, so a larger image is averaged down to this.
constexpr int kMaxCellsPerSide = 1024;
constexpr float kGentleSlope = 0.32F;  // rise over run: under 18 degrees, which vehicles can drive
constexpr float kMaxChosenReliefM = 100;

// Keeps every step-th pixel, as the mean of those around it.
GreyImage shrink(const GreyImage& image, int step) {
  GreyImage small{((image.columns - 1) / step) + 1, ((image.rows - 1) / step) + 1};
  const int reach = step / 2;
  for (int row = 0; row < image.rows; row += step) {
    for (int column = 0; column < image.columns; column += step) {
      float sum = 0;
      for (int z = row - reach; z <= row + reach; ++z) {
        for (int x = column - reach; x <= column + reach; ++x) {
          sum += image.at(std::clamp(x, 0, image.columns - 1), std::clamp(z, 0, image.rows - 1));
        }
      }
      small.levels.push_back(sum / square(static_cast<float>((2 * reach) + 1)));
    }
  }
  return small;
}

// The change of level from one pixel to the next that 19 in 20 stay under, leaving out level
// ground.
float steep_change(const GreyImage& image) {
  std::vector<float> changes;
  for (int row = 1; row < image.rows; ++row) {
    for (int column = 1; column < image.columns; ++column) {
      const float here = image.at(column, row);
      const float change =
          length({here - image.at(column - 1, row), here - image.at(column, row - 1)});
      if (change > 0) changes.push_back(change);
    }
  }
  if (changes.empty()) return 0;
  const auto steep = changes.begin() + (std::ssize(changes) * 19 / 20);
  std::ranges::nth_element(changes, steep);
  return *steep;
}

// The tallest heights that keep nearly all slopes gentle, with the darkest pixel at zero.
std::vector<float> playable_heights(const GreyImage& image, float spacing_m, Vec2 size_m) {
  const auto [darkest, brightest] = std::ranges::minmax(image.levels);
  std::vector<float> heights_m(image.levels.size());
  const float steep = steep_change(image);
  if (steep == 0) return heights_m;
  const float max_relief_m = std::min(kMaxChosenReliefM, std::max(size_m.x, size_m.z) / 8);
  const float white_m =
      std::min(kGentleSlope * spacing_m / steep, max_relief_m / (brightest - darkest));
  for (std::size_t i = 0; i < heights_m.size(); ++i) {
    heights_m[i] = (image.levels[i] - darkest) * white_m;
  }
  return heights_m;
}

}  // namespace

Result<Terrain> parse_heightmap(std::string_view bytes, std::string_view source,
                                const HeightmapScale& scale) {
  Result<GreyImage> image = decode_png(bytes, source);
  if (!image) return fail(image.error());
  const int cells = std::max(image->columns, image->rows) - 1;
  const int step = std::max(1, (cells + kMaxCellsPerSide - 1) / kMaxCellsPerSide);
  if (std::min(image->columns, image->rows) <= step) {
    return fail(std::string(source), fmt::format("{} by {} pixels is too narrow for a heightmap",
                                                 image->columns, image->rows));
  }
  if (step > 1) *image = shrink(*image, step);

  const float spacing_m =
      scale.metres_per_pixel ? *scale.metres_per_pixel * static_cast<float>(step) : kCellM;
  Terrain terrain;
  terrain.size_m =
      Vec2{static_cast<float>(image->columns - 1), static_cast<float>(image->rows - 1)} * spacing_m;
  const auto [short_side_m, long_side_m] = std::minmax(terrain.size_m.x, terrain.size_m.z);
  if (short_side_m < 1 || long_side_m > kMaxSideM) {
    return fail(std::string(source),
                fmt::format("the ground is {:g} by {:g} m, and a side must be from 1 to {} m",
                            terrain.size_m.x, terrain.size_m.z, kMaxSideM),
                "change the map's scale");
  }

  terrain.ground = {image->columns, image->rows, spacing_m};
  if (scale.white_m) {
    terrain.ground.heights_m = std::move(image->levels);
    for (float& height_m : terrain.ground.heights_m) height_m *= *scale.white_m;
  } else {
    terrain.ground.heights_m = playable_heights(*image, spacing_m, terrain.size_m);
  }
  return terrain;
}

}  // namespace redoubt::terrain
