#include "server/texture/dds.hpp"

#include <gmock/gmock.h>

#include "server/texture/encoder.hpp"
#include "shared/core/file.hpp"
#include "tests/texture/pictures.hpp"

namespace redoubt::texture {
namespace {

using testing::ElementsAre;

TEST(Dds, LevelsHalveDownToOneTexelInWholeBlocks) {
  const DdsLayout layout = layout_of({13, 5}, true);
  std::vector<std::array<std::size_t, 3>> levels;
  levels.reserve(layout.levels.size());
  for (const auto& [size, offset] : layout.levels) {
    levels.push_back({std::size_t(size.width), std::size_t(size.height), offset});
  }
  EXPECT_THAT(levels, ElementsAre(ElementsAre(13, 5, 128), ElementsAre(6, 2, 192),
                                  ElementsAre(3, 1, 208), ElementsAre(1, 1, 216)));
  EXPECT_EQ(layout.bytes, 224);
  EXPECT_EQ(layout_of({13, 5}, false).bytes, 192);
}

// The browser's decoder is tested on the same file. If the encoder's bytes change, so must
// kBakeVersion.
TEST(Dds, TheStoredFileIsWrittenAndReadAsItWas) {
  const std::string file = read_file("tests/texture/fixtures/blocks_v1.dds", kMebibyte).value();
  const Bytes dds(file.begin(), file.end());
  const Image image = assorted_blocks({30, 18}, 1);
  SerialFork fork;
  EXPECT_TRUE(encode_dds(image, {}, fork).value() == dds);
  const std::string rgb = read_file("tests/texture/fixtures/blocks_v1.rgb", kMebibyte).value();
  EXPECT_TRUE(top_level(dds).rgb == Bytes(rgb.begin(), rgb.end()));
}

TEST(Dds, AFileWithAnotherLengthOrHeaderIsRefused) {
  SerialFork fork;
  const Bytes dds = encode_dds(Image({9, 7}), {}, fork).value();
  ASSERT_TRUE(read_layout(dds));
  for (std::size_t size = 0; size < dds.size(); ++size) {
    EXPECT_FALSE(read_layout(std::span(dds).first(size))) << size;
  }
  for (std::size_t at = 0; at < kDdsHeaderBytes; ++at) {
    Bytes other = dds;
    other[at] ^= 0x80U;
    EXPECT_FALSE(read_layout(other)) << at;
  }
}

TEST(Dds, PsnrCountsEveryChannelAlike) {
  const Image off = picture({2, 2}, [](int x, int) { return Pixel{0, 0, 51 * x}; });
  EXPECT_NEAR(psnr(Image({2, 2}), off), 21.761, 0.001);  // 10 log(25 * 6)
  EXPECT_EQ(psnr(off, off), kMaxPsnr);
}

TEST(Resize, EachPixelIsTheMeanOfWhatItCovers) {
  SerialFork fork;
  const auto reds = [&](Size from, Size to) {
    const Image image =
        picture(from, [](int x, int y) { return Pixel{(50 * x) + (10 * y), 0, 9}; });
    const Image resized = resize(image, to, fork);
    std::vector<int> values;
    for (std::size_t at = 0; at < resized.rgb.size(); at += 3) values.push_back(resized.rgb[at]);
    EXPECT_EQ(resized.rgb.back(), 9);
    return values;
  };
  EXPECT_THAT(reds({4, 4}, {2, 2}), ElementsAre(30, 130, 50, 150));
  EXPECT_THAT(reds({5, 3}, {2, 1}), ElementsAre(50, 170));
  EXPECT_THAT(reds({2, 1}, {3, 1}), ElementsAre(0, 25, 50));
}

}  // namespace
}  // namespace redoubt::texture
