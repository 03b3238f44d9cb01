#include "server/terrain/heightmap.hpp"

#include <gtest/gtest.h>
#include <png.h>

#include <functional>

#include "tests/support/inputs.hpp"
#include "tests/terrain/slopes.hpp"

namespace redoubt::terrain {
namespace {

struct Format {
  int colour_type = PNG_COLOR_TYPE_GRAY;
  int bits = 8;
  int interlace = PNG_INTERLACE_NONE;
};

// A grey picture, from a function that gives 0 for black and 1 for white.
std::string encode(int columns, int rows, Format format,
                   const std::function<double(int, int)>& level_at) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp from, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_IHDR(png, info, columns, rows, format.bits, format.colour_type, format.interlace,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_gAMA(png, info, 0.45455);
  const bool indexed = format.colour_type == PNG_COLOR_TYPE_PALETTE;
  if (indexed) {
    // From white to black, so that an index read as a level is wrong.
    std::array<png_color, 256> palette{};
    png_byte grey = 255;
    for (png_color& colour : palette) {
      colour = {grey, grey, grey};
      --grey;
    }
    png_set_PLTE(png, info, palette.data(), palette.size());
  }
  png_write_info(png, info);
  png_set_packing(png);
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
    for (int row = 0; row < rows; ++row) {
      std::vector<png_byte> samples;
      for (int i = 0; i < columns * png_get_channels(png, info); ++i) {
        const double level = level_at(i / png_get_channels(png, info), row);
        const long sample = std::lround((indexed ? 1 - level : level) * ((1 << format.bits) - 1));
        if (format.bits == 16) samples.push_back(static_cast<png_byte>(sample / 256));
        samples.push_back(static_cast<png_byte>(sample % 256));
      }
      png_write_row(png, samples.data());
    }
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

double ramp(int column, int row) { return (column + (4 * row)) / 15.0; }

TEST(Heightmap, EveryKindOfPngGivesTheSameGround) {
  for (const Format format : {Format{PNG_COLOR_TYPE_GRAY, 8},
                              {PNG_COLOR_TYPE_GRAY, 4},
                              {PNG_COLOR_TYPE_GRAY, 16},
                              {PNG_COLOR_TYPE_GRAY, 8, PNG_INTERLACE_ADAM7},
                              {PNG_COLOR_TYPE_GRAY_ALPHA, 8},
                              {PNG_COLOR_TYPE_PALETTE, 8},
                              {PNG_COLOR_TYPE_RGB, 8},
                              {PNG_COLOR_TYPE_RGB_ALPHA, 16}}) {
    SCOPED_TRACE(testing::Message() << format.colour_type << ", " << format.bits << " bits");
    const Terrain terrain = parse_heightmap(encode(4, 3, format, ramp), "a.png", {3, 15}).value();
    EXPECT_EQ(terrain.size_m, (Vec2{9, 6}));
    ASSERT_EQ(terrain.ground.heights_m.size(), 12);
    for (int i = 0; i < 12; ++i) EXPECT_NEAR(terrain.ground.heights_m[i], i, 1e-5);
  }
}

TEST(Heightmap, SixteenBitsKeepStepsThatEightWouldLose) {
  const auto bytes = encode(2, 2, {.bits = 16}, [](int column, int) { return column / 65535.0; });
  EXPECT_FLOAT_EQ(parse_heightmap(bytes, "a.png", {2, 500}).value().ground.heights_m[1],
                  500.0F / 65535);
}

TEST(Heightmap, ABareImageGivesHillsThatVehiclesCanDrive) {
  for (const auto& [bits, contrast] : {std::pair{8, 1.0}, {8, 0.05}, {16, 1.0}, {16, 0.01}}) {
    const auto hills = [scale = contrast](int column, int row) {
      return scale * (0.5 + (0.25 * std::sin(column / 9.0)) + (0.25 * std::cos(row / 13.0)));
    };
    const Terrain terrain = parse_heightmap(encode(129, 129, {.bits = bits}, hills), "a").value();
    const std::vector<float> slopes = slopes_degrees(terrain.ground);
    EXPECT_EQ(terrain.size_m, (Vec2{256, 256}));
    EXPECT_LT(slopes[slopes.size() * 9 / 10], 20);
    EXPECT_GT(std::ranges::max(terrain.ground.heights_m), 5);
  }
}

TEST(Heightmap, AnImageOfOneShadeIsFlat) {
  const auto bytes = encode(3, 3, {}, [](int, int) { return 0.5; });
  EXPECT_EQ(parse_heightmap(bytes, "a.png").value().ground.heights_m, std::vector<float>(9, 0));
}

TEST(Heightmap, ALargeImageIsAveragedDownAndKeepsItsSize) {
  const auto bytes = encode(2049, 9, {.bits = 16}, [](int column, int) { return column / 2048.0; });
  const Terrain terrain = parse_heightmap(bytes, "a.png", {0.5F, 100}).value();
  EXPECT_EQ(terrain.ground.columns, 1025);
  EXPECT_EQ(terrain.size_m, (Vec2{1024, 4}));
  EXPECT_NEAR(terrain.ground.height_at({256, 2}), 25, 0.01);
}

TEST(Heightmap, AnOversizedImageIsRefusedFromItsHeaderAlone) {
  const std::string bytes = encode(4098, 2, {}, [](int, int) { return 0; });
  EXPECT_EQ(problem_of(parse_heightmap(bytes.substr(0, bytes.find("IDAT") + 4), "a.png")),
            "a.png: the image is 4098 by 2 pixels, and the limit is 4097 a side");
}

TEST(Heightmap, AFaultyImageIsRefusedWithItsCause) {
  const std::string bytes = encode(4, 3, {}, ramp);
  for (std::size_t size = 8; size < bytes.size(); ++size) {
    EXPECT_EQ(problem_of(parse_heightmap(bytes.substr(0, size), "a.png")),
              "a.png: cannot read the PNG: the file is cut off");
  }
  EXPECT_EQ(problem_of(parse_heightmap("GIF89a", "a.png")), "a.png: this is not a PNG image");
  EXPECT_EQ(problem_of(parse_heightmap(encode(4, 1, {}, ramp), "a.png")),
            "a.png: 4 by 1 pixels is too narrow for a heightmap");
  EXPECT_TRUE(problem_of(parse_heightmap(bytes, "a.png", {1000}))
                  .starts_with("a.png: the ground is 3000 by 2000 m"));
}

}  // namespace
}  // namespace redoubt::terrain
