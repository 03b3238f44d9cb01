#include "server/map_images/preview.hpp"

#include <gtest/gtest.h>
#include <png.h>

#include "tests/terrain/small_map.hpp"

namespace redoubt::map_images {
namespace {

struct Rgb {
  std::uint8_t red, green, blue;
};

struct Preview {
  png_image header{.version = PNG_IMAGE_VERSION};
  std::vector<Rgb> pixels;

  explicit Preview(const Result<terrain::Map>& map) {
    const std::string png = draw_preview(map.value()).value();
    EXPECT_TRUE(png_image_begin_read_from_memory(&header, png.data(), png.size()));
    header.format = PNG_FORMAT_RGB;
    pixels.resize(std::size_t{header.width} * header.height);
    EXPECT_TRUE(png_image_finish_read(&header, nullptr, pixels.data(), 0, nullptr));
  }

  [[nodiscard]] Rgb at(std::size_t column, std::size_t row) const {
    return pixels.at((row * header.width) + column);
  }
};

// A plain is drawn at four pixels to the metre.
TEST(MapPreview, ShowsTheThemeTheBaseTheSpawnsAndShadows) {
  const Preview grass(terrain::on_a_plain(R"(
      base.at = [10, 50]
      spawn = [{ at = [50, 10] }]
      block = [{ from = [30, 30], to = [40, 40], height_m = 8 }])"));
  const Rgb ground = grass.at(110, 110);
  EXPECT_GT(ground.green, ground.red + 15);
  EXPECT_LT(grass.at(166, 166).green, ground.green - 25) << "in the block's shadow";
  EXPECT_GT(grass.at(203, 40).red, 4 * grass.at(203, 40).green) << "the spawn";
  EXPECT_GT(grass.at(44, 200).red, 250) << "the base";
  EXPECT_GT(Preview(terrain::on_a_plain("theme = 'snow'")).at(110, 110).blue, 200);
}

TEST(MapPreview, KeepsTheShapeOfAnyMap) {
  const Preview strip(terrain::parse_map("version = 1\ngenerator.size_m = [16, 2048]", "", "", {}));
  EXPECT_EQ(strip.header.width, 2);
  EXPECT_EQ(strip.header.height, kPreviewPixels);
  EXPECT_GT(Preview(terrain::on_a_mesh("")).at(128, 128).red, 150) << "the deck";
}

}  // namespace
}  // namespace redoubt::map_images
