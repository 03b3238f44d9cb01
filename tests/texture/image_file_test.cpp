#include "server/texture/image_file.hpp"

#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>

#include "tests/support/inputs.hpp"
#include "tests/texture/pictures.hpp"

#ifdef REDOUBT_HAS_JPEG
#include <jpeglib.h>
#endif

namespace redoubt::texture {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Image greys(int step) {
  return picture({21, 13}, [step](int x, int y) {
    const int grey = ((x * 9) + (y * 5)) / step * step;
    return Pixel{grey, grey, grey};
  });
}

void expect_every_cut_is_refused(std::string_view file) {
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_THAT(problem_of(decode_image(file.substr(0, size), "a")),
                testing::AnyOf(HasSubstr("the file is cut off"), HasSubstr("not a PNG or JPEG")))
        << size;
  }
}

TEST(Png, EveryDepthAndColourTypeGivesTheSamePixels) {
  const Image colours = assorted_blocks({21, 13}, 1);
  for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
    const auto expect_read = [&](const Image& image, int type, int bits) {
      EXPECT_TRUE(decode_image(png_of(image, {type, bits, interlace}), "a").value().rgb ==
                  image.rgb)
          << "type " << type << ", bits " << bits;
    };
    for (const int bits : {8, 16}) {
      expect_read(colours, PNG_COLOR_TYPE_RGB, bits);
      expect_read(colours, PNG_COLOR_TYPE_RGB_ALPHA, bits);
      expect_read(greys(1), PNG_COLOR_TYPE_GRAY, bits);
      expect_read(greys(1), PNG_COLOR_TYPE_GRAY_ALPHA, bits);
    }
    expect_read(greys(1), PNG_COLOR_TYPE_PALETTE, 8);
    expect_read(greys(17), PNG_COLOR_TYPE_GRAY, 4);
    expect_read(greys(85), PNG_COLOR_TYPE_GRAY, 2);
  }
}

TEST(Png, OneThatIsCutOffAnywhereIsRefused) { expect_every_cut_is_refused(png_of(greys(1))); }

TEST(Png, OneThatIsTooLargeIsRefusedFromItsHeader) {
  EXPECT_TRUE(decode_image(png_of(Image({kMaxImageSide, 1})), "a"));
  EXPECT_EQ(problem_of(decode_image(png_of(Image({1, kMaxImageSide + 1})).substr(0, 50), "a")),
            "a: the image is too large: 1 by 16385 pixels, and the limit is 16384 a side and "
            "67108864 in all; scale it down");
  EXPECT_TRUE(check_size(16384, 4096, "a"));
  EXPECT_FALSE(check_size(16384, 4097, "a"));
}

TEST(ImageFile, AnotherFormatIsRefused) {
  EXPECT_EQ(problem_of(decode_image("GIF89a", "a.png")), "a.png: this is not a PNG or JPEG image");
}

#ifdef REDOUBT_HAS_JPEG
struct JpegFormat {
  J_COLOR_SPACE space = JCS_YCbCr;
  std::vector<jpeg_scan_info> scans;  // or else one
};

std::string jpeg_of(Image image, const JpegFormat& format = {}) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &data, &size);
  const bool inks = format.space == JCS_CMYK;
  jpeg.image_width = inks ? 1 : image.size.width;
  jpeg.image_height = image.size.height;
  jpeg.input_components = inks ? 4 : 3;
  jpeg.in_color_space = inks ? JCS_CMYK : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_colorspace(&jpeg, format.space);
  jpeg_set_quality(&jpeg, 95, TRUE);
  jpeg.scan_info = format.scans.empty() ? nullptr : format.scans.data();
  jpeg.num_scans = static_cast<int>(format.scans.size());
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < image.size.height; ++y) {
    JSAMPROW row = image.at(0, y);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  std::string bytes(data, data + size);
  jpeg_destroy_compress(&jpeg);
  std::free(data);
  return bytes;
}

// A scan for each of the 64 frequencies of each channel.
JpegFormat progressive(J_COLOR_SPACE space, int channels) {
  JpegFormat format{space};
  for (int i = 0; i < 64 * channels; ++i)
    format.scans.push_back({1, {i / 64}, i % 64, i % 64, 0, 0});
  return format;
}

TEST(Jpeg, ColourGreyAndProgressiveFilesAreRead) {
  const Image colours = picture({21, 13}, [](int x, int y) { return Pixel{200 - x, 4 * y, 90}; });
  EXPECT_GT(psnr(colours, decode_image(jpeg_of(colours), "a").value()), 38);
  for (const JpegFormat& format : {JpegFormat{JCS_GRAYSCALE}, progressive(JCS_GRAYSCALE, 1)}) {
    EXPECT_GT(psnr(greys(1), decode_image(jpeg_of(greys(1), format), "a").value()), 38);
  }
}

TEST(Jpeg, OneThatIsCutOffAnywhereIsRefused) { expect_every_cut_is_refused(jpeg_of(greys(1))); }

TEST(Jpeg, LimitsAndInksAreNamed) {
  const auto problem = [](const std::string& file) { return problem_of(decode_image(file, "a")); };
  EXPECT_THAT(problem(jpeg_of(Image({kMaxImageSide + 1, 1}))),
              StartsWith("a: the image is too large"));
  EXPECT_EQ(problem(jpeg_of(greys(1), {JCS_CMYK})), "a: the JPEG is in CMYK; save it as RGB");
  EXPECT_EQ(problem(jpeg_of(greys(1), progressive(JCS_YCbCr, 3))),
            "a: cannot read the JPEG: it has more than 100 scans");
}

TEST(Jpeg, DamageGivesAnImageOrAnError) {
  const std::string file = jpeg_of(assorted_blocks({21, 13}, 1));
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    EXPECT_THAT(problem_of(decode_image(damaged(file, random), "a")),
                testing::AnyOf("no problem", StartsWith("a: ")));
  }
}
#else
TEST(Jpeg, ABuildWithoutLibjpegSaysSo) {
  EXPECT_THAT(problem_of(decode_image("\xFF\xD8\xFF", "a")),
              StartsWith("a: this program was built"));
}
#endif

}  // namespace
}  // namespace redoubt::texture
