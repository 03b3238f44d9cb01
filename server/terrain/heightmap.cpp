#include "server/terrain/heightmap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <ranges>

#include "shared/core/grid.hpp"

namespace redoubt::terrain {
namespace {

// Every client is sent the ground, so a larger image is averaged down to this.
constexpr int kMaxCellsPerSide = 1024;
constexpr float kGentleSlope = 0.32F;  // rise over run: under 18 degrees, which vehicles can drive
constexpr float kMaxChosenReliefM = 100;

bool has_data(float level) { return !std::isnan(level); }

// The mean of the pixels within reach that have data, or NaN. Coordinates are clamped to the edges.
float mean_around(const HeightImage& image, int column, int row, int reach) {
  float sum = 0;
  float count = 0;
  for (int z = row - reach; z <= row + reach; ++z) {
    for (int x = column - reach; x <= column + reach; ++x) {
      const float level =
          image.at(std::clamp(x, 0, image.columns - 1), std::clamp(z, 0, image.rows - 1));
      if (!has_data(level)) continue;
      sum += level;
      ++count;
    }
  }
  return count > 0 ? sum / count : std::numeric_limits<float>::quiet_NaN();
}

// Keeps every step-th pixel, as the mean of those around it.
HeightImage shrink(const HeightImage& image, int step) {
  HeightImage small{((image.columns - 1) / step) + 1, ((image.rows - 1) / step) + 1};
  for (int row = 0; row < image.rows; row += step) {
    for (int column = 0; column < image.columns; column += step) {
      small.levels.push_back(mean_around(image, column, row, step / 2));
    }
  }
  return small;
}

// Spreads the ground breadth first over the pixels that have no data.
void fill_gaps(HeightImage& image) {
  std::queue<int> filled;
  for (int pixel = 0; pixel < std::ssize(image.levels); ++pixel) {
    if (has_data(image.levels[pixel])) filled.push(pixel);
  }
  for (; !filled.empty(); filled.pop()) {
    for (const auto& [right, down] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
      const int column = std::clamp((filled.front() % image.columns) + right, 0, image.columns - 1);
      const int row = std::clamp((filled.front() / image.columns) + down, 0, image.rows - 1);
      const int pixel = (row * image.columns) + column;
      if (has_data(image.levels[pixel])) continue;
      image.levels[pixel] = mean_around(image, column, row, 1);
      filled.push(pixel);
    }
  }
}

// The change of level from one pixel to the next that 19 in 20 stay under, leaving out level
// ground and gaps.
float steep_change(const HeightImage& image) {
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

// Takes a level to a height.
struct HeightScale {
  float zero = 0;
  float metres_per_level = 0;
};

Result<HeightScale> choose_scale(const HeightImage& image, const Terrain& terrain,
                                 const HeightmapOptions& options, std::string_view source) {
  const bool is_grey = options.encoding.value_or(HeightEncoding::grey) == HeightEncoding::grey;
  if (is_grey && options.height_m) return HeightScale{0, *options.height_m};

  const auto [lowest, highest] = std::ranges::minmax(image.levels | std::views::filter(has_data));
  const float range = highest - lowest;
  if (range == 0) return HeightScale{};
  if (options.height_m) return HeightScale{lowest, *options.height_m / range};
  if (!is_grey && options.metres_per_pixel) {
    if (range <= kMaxHeightM) return HeightScale{lowest, 1};
    return fail(
        std::string(source),
        fmt::format("the ground rises by {:.0f} m, and the limit is {} m", range, kMaxHeightM),
        "give it a lower height_m");
  }

  // The tallest heights that keep nearly all slopes gentle.
  const float steep = steep_change(image);
  if (steep == 0) return HeightScale{};
  const float max_relief_m =
      std::min(kMaxChosenReliefM, std::max(terrain.size_m.x, terrain.size_m.z) / 8);
  return HeightScale{
      lowest, std::min(kGentleSlope * terrain.ground.spacing_m / steep, max_relief_m / range)};
}

}  // namespace

Result<Terrain> parse_heightmap(std::string_view bytes, std::string_view source,
                                const HeightmapOptions& options) {
  Result<HeightImage> image = read_height_image(bytes, source, options.encoding);
  if (!image) return fail(image.error());
  const int cells = std::max(image->columns, image->rows) - 1;
  const int step = std::max(1, (cells + kMaxCellsPerSide - 1) / kMaxCellsPerSide);
  if (std::min(image->columns, image->rows) <= step) {
    return fail(std::string(source), fmt::format("{} by {} pixels is too narrow for a heightmap",
                                                 image->columns, image->rows));
  }
  if (step > 1) *image = shrink(*image, step);
  if (std::ranges::none_of(image->levels, has_data)) {
    return fail(std::string(source), "only the edge of the image has heights");
  }

  const float spacing_m =
      options.metres_per_pixel ? *options.metres_per_pixel * static_cast<float>(step) : kCellM;
  Terrain terrain{.ground = {image->columns, image->rows, spacing_m}};
  terrain.size_m =
      Vec2{static_cast<float>(image->columns - 1), static_cast<float>(image->rows - 1)} * spacing_m;
  const auto [short_side_m, long_side_m] = std::minmax(terrain.size_m.x, terrain.size_m.z);
  if (short_side_m < 1 || long_side_m > kMaxSideM) {
    return fail(std::string(source),
                fmt::format("the ground is {:g} by {:g} m, and a side must be from 1 to {} m",
                            terrain.size_m.x, terrain.size_m.z, kMaxSideM),
                "change the map's scale");
  }

  const Result<HeightScale> scale = choose_scale(*image, terrain, options, source);
  if (!scale) return fail(scale.error());
  fill_gaps(*image);
  terrain.ground.heights_m = std::move(image->levels);
  for (float& height : terrain.ground.heights_m) {
    height = std::clamp((height - scale->zero) * scale->metres_per_level, 0.0F, kMaxHeightM);
  }
  return terrain;
}

}  // namespace redoubt::terrain
