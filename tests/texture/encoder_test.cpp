#include "server/texture/encoder.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>

#include "server/engine/pool.hpp"
#include "server/texture/backends.hpp"
#include "server/texture/image_file.hpp"
#include "server/texture/plain_fit.hpp"
#include "tests/support/real_data.hpp"
#include "tests/texture/pictures.hpp"

namespace redoubt::texture {
namespace {

Bytes encoded(const Image& image, EncodeOptions options = {}) {
  SerialFork fork;
  return encode_dds(image, options, fork).value();
}

// With three colours, a block's fourth is transparent to some decoders.
bool is_opaque(const Bytes& dds) {
  for (std::size_t at = kDdsHeaderBytes; at < dds.size(); at += kBlockBytes) {
    if (std::pair(dds[at + 1], dds[at]) > std::pair(dds[at + 3], dds[at + 2])) continue;
    for (std::size_t i = 4; i < kBlockBytes; ++i) {
      if ((dds[at + i] & (dds[at + i] / 2) & 0x55) != 0) return false;
    }
  }
  return true;
}

class InstructionSets : public testing::TestWithParam<std::int64_t> {
 protected:
  InstructionSets() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~InstructionSets() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(InstructionSets, GiveTheBytesOfThePlainCode) {
  const Image image = assorted_blocks({203, 102}, 1);
  const Bytes dds = encoded(image);
  EXPECT_TRUE(dds == encoded(image, {Backend::plain}));
  EXPECT_TRUE(is_opaque(dds));
}

INSTANTIATE_TEST_SUITE_P(, InstructionSets, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return hwy::TargetName(test.param); });

TEST(Encoder, AnyNumberOfThreadsGivesTheSameBytes) {
  const Image image = assorted_blocks({250, 131}, 2);
  const Bytes serial = encoded(image);
  for (const int threads : {2, 5}) {
    engine::PoolFork fork;
    engine::Pool(threads).run([&] { EXPECT_TRUE(encode_dds(image, {}, fork).value() == serial); });
  }
}

TEST(Encoder, CudaGivesTheSameBytesOrSaysWhyNot) {
  for (const Size size : {Size{1, 1}, Size{3, 257}, Size{203, 102}, Size{512, 512}}) {
    const Image image = assorted_blocks(size, 3);
    SerialFork fork;
    const Result<Bytes> dds = encode_dds(image, {Backend::cuda}, fork);
    if (start_cuda()) {
      EXPECT_NE(dds ? std::string::npos : dds.error().cause.find("CUDA"), std::string::npos);
    } else {
      EXPECT_TRUE(dds.value() == encoded(image)) << size.width << " x " << size.height;
    }
  }
}

TEST(Encoder, CudaIsStartedOnlyForMoreThanTheCoresEncodeMeanwhile) {
  EXPECT_FALSE(is_worth_starting_cuda({512, 512}, 1));
  EXPECT_TRUE(is_worth_starting_cuda({8192, 8192}, 2));
  EXPECT_FALSE(is_worth_starting_cuda({8192, 8192}, 16));
}

struct Errors {
  double ideal = 0;
  double rounded = 0;
};

// The textbook's way: solves the normal equations of one clustering, and adds up the squared
// errors.
Errors errors_of(const plain::Texels& texels, std::array<int, 3> cuts, int steps) {
  std::array<double, kBlockTexels> share{};
  for (const int cut : cuts) {
    for (int i = 0; i < cut; ++i) share[i] += 1.0 / steps;
  }
  Errors errors;
  for (int c = 0; c < 3; ++c) {
    double aa = 0, ab = 0, bb = 0, ax = 0, bx = 0;
    for (int i = 0; i < kBlockTexels; ++i) {
      const double a = share[i];
      aa += a * a, ab += a * (1 - a), bb += (1 - a) * (1 - a);
      ax += a * texels[i][c], bx += (1 - a) * texels[i][c];
    }
    const double determinant = (aa * bb) - (ab * ab);
    if (determinant < 1e-9) return {1e9, 1e9};
    const double first = ((ax * bb) - (bx * ab)) / determinant;
    const double second = ((bx * aa) - (ax * ab)) / determinant;
    const auto rounded = [bits = c == 1 ? 6 : 5](double end) {
      const double level = std::clamp(end, 0.0, 255.0) * ((1 << bits) - 1) / 255;
      return value_of(static_cast<int>(std::lround(level)), bits);
    };
    const auto error_between = [&](double a, double b) {
      double sum = 0;
      for (int i = 0; i < kBlockTexels; ++i) {
        const double off = b + (share[i] * (a - b)) - texels[i][c];
        sum += off * off;
      }
      return sum;
    };
    errors.ideal += error_between(first, second);
    errors.rounded += error_between(rounded(first), rounded(second));
  }
  return errors;
}

Errors least_errors(const plain::Texels& texels, int steps) {
  Errors least{1e9, 1e9};
  for (int cuts = 0; cuts < kCuts * kCuts * (steps == 3 ? kCuts : 1); ++cuts) {
    const std::array at{cuts / kCuts / kCuts, cuts / kCuts % kCuts, cuts % kCuts};
    if (!std::ranges::is_sorted(at)) continue;
    const Errors errors = errors_of(texels, at, steps);
    least = {std::min(least.ideal, errors.ideal), std::min(least.rounded, errors.rounded)};
  }
  return least;
}

TEST(Encoder, TheHeatsFindTheBestClusteringAndBeatRoundingEveryOnePlainly) {
  const Image image = assorted_blocks({48, 32}, 4);
  double textbook = 0;
  for (std::size_t block = 0; block < blocks_in(image.size); ++block) {
    plain::Reals packed{};
    gather_block(image.rgb.data(), image.size, block, packed.data(), 1);
    plain::Texels texels{};
    std::ranges::transform(packed, texels.begin(), plain::bytes_of);
    plain::Ordering order{};
    plain::put_in_order(packed, texels, order);
    double spread = 0;
    for (const plain::Rgb& texel : texels) {
      spread += plain::dot(plain::minus(texel, order.mean), plain::minus(texel, order.mean));
    }

    double rounded = 1e9;
    for (const Mode& mode : tables()) {
      float gain = 0;
      for (int heat = 0; heat < mode.heats; ++heat) {
        gain = std::max(gain, plain::run_heat(order, mode, heat).gain);
      }
      const Errors least = least_errors(order.texels, mode.steps);
      EXPECT_NEAR(spread - gain, least.ideal, 0.5) << block;
      rounded = std::min(rounded, least.rounded);
    }
    textbook += rounded;
  }
  EXPECT_GT(psnr(image, top_level(encoded(image))),
            10 * std::log10(255.0 * 255 * image.rgb.size() / textbook));
}

TEST(Encoder, ABlockThatDxt1CanHoldComesBackExactly) {
  Random random(5);
  Bytes dds = encoded(Image({64, 64}), {.mipmaps = false});
  for (std::size_t at = kDdsHeaderBytes; at < dds.size(); at += kBlockBytes) {
    // Reds that are far apart, and each of the colours at least once.
    const std::uint32_t high = 0xC000 + random.below(0x4000);
    const std::uint32_t low = random.below(0x4000);
    const bool four = random.below(2) == 0;
    const std::array<std::uint32_t, 4> words{four ? high : low, four ? low : high,
                                             four ? 0xE4E4U : 0x2424U,
                                             random.below(0x10000) & (four ? 0xFFFFU : 0x5555U)};
    for (std::size_t i = 0; i < kBlockBytes; ++i) dds[at + i] = words[i / 2] >> (8 * (i % 2));
  }
  const Image image = top_level(dds);
  EXPECT_EQ(psnr(image, top_level(encoded(image))), kMaxPsnr);
}

// The least squared error that any block has for one colour.
int least_error_for(Pixel colour) {
  int least = 1'000'000;
  for (const int steps : {2, 3}) {
    Pixel errors{least, least, least};
    for (int c = 0; c < 3; ++c) {
      const int bits = c == 1 ? 6 : 5;
      for (int pair = 0; pair < 1 << (2 * bits); ++pair) {
        const int sum =
            ((steps - 1) * value_of(pair >> bits, bits)) + value_of(pair % (1 << bits), bits);
        errors[c] = std::min(errors[c], ((sum / steps) - colour[c]) * ((sum / steps) - colour[c]));
      }
    }
    least = std::min(least, errors[0] + errors[1] + errors[2]);
  }
  return least;
}

TEST(Encoder, ASolidColourGetsTheBestEndpointsThatThereAre) {
  const Image image = picture({4 * 256, 8}, [](int x, int y) {
    const int n = x / 4;
    return y < 4 ? Pixel{n, n, n} : Pixel{n, ((n * 37) + 5) % 256, ((n * 101) + 9) % 256};
  });
  const Image copy = top_level(encoded(image));
  for (int i = 0; i < 512; ++i) {
    const Pixel colour = pixel_of(image, i / 2 * 4, i % 2 * 4);
    const Pixel got = pixel_of(copy, (i / 2 * 4) + (i % 3), (i % 2 * 4) + (i % 4));
    int error = 0;
    for (int c = 0; c < 3; ++c) error += (got[c] - colour[c]) * (got[c] - colour[c]);
    EXPECT_EQ(error, least_error_for(colour)) << testing::PrintToString(colour);
  }
}

TEST(Encoder, ColoursOfOneBrightnessAreToldApart) {
  const Image image = picture(
      {4, 4}, [](int x, int y) { return (x + y) % 3 == 0 ? Pixel{255, 0, 0} : Pixel{0, 255, 0}; });
  EXPECT_EQ(psnr(image, top_level(encoded(image))), kMaxPsnr);
}

TEST(Encoder, EverySmallSizeKeepsItsPixelsInPlaceAndEndsOnTheirMean) {
  for (int i = 0; i < 81; ++i) {
    const Size size{1 + (i % 9), 1 + (i / 9)};
    const Image image = picture(size, [&](int x, int y) {
      return Random(i, x, y).below(2) == 0 ? Pixel{255, 255, 0} : Pixel{0, 0, 255};
    });
    const Bytes dds = encoded(image);
    EXPECT_EQ(top_level(dds).rgb, image.rgb) << size.width << " by " << size.height;

    int reds = 0;
    for (std::size_t at = 0; at < image.rgb.size(); at += 3) reds += image.rgb[at];
    const Image last = decode_level(dds, read_layout(dds).value().levels.back());
    ASSERT_EQ(last.size, (Size{1, 1}));
    EXPECT_NEAR(last.rgb[0], static_cast<double>(reds) / size.pixels(), 2.5);
  }
}

TEST(Encoder, PhotographsAreNoWorseThanLibsquishMakesThem) {
  for (const auto& [name, squish] : {std::pair("astronaut.png", 35.48), {"coffee.png", 35.69}}) {
    const std::filesystem::path path = real_data_folder() / "images" / name;
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
    const Image image = load_image(path).value();
    EXPECT_GT(psnr(image, top_level(encoded(image, {.mipmaps = false}))), squish) << name;
  }
}

}  // namespace
}  // namespace redoubt::texture
