// `redoubt-squish IMAGE DDS`: times libsquish's cluster fit on an image, and has libsquish decode
// both its own blocks and those of a file that `redoubt texture` made from it.
#include <fmt/format.h>
#include <squish.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "server/texture/dds.hpp"
#include "server/texture/image_file.hpp"
#include "shared/core/file.hpp"

namespace redoubt::baseline {
namespace {

using texture::Image;

double psnr_of(const Image& image, const void* blocks) {
  std::vector<std::uint8_t> rgba(4 * image.size.pixels());
  squish::DecompressImage(rgba.data(), image.size.width, image.size.height, blocks, squish::kDxt1);
  Image decoded(image.size);
  for (std::size_t i = 0; i < image.size.pixels(); ++i) {
    std::copy_n(&rgba[4 * i], 3, &decoded.rgb[3 * i]);
  }
  return texture::psnr(image, decoded);
}

Result<> compare(const std::string& image_path, const std::string& dds_path) {
  const Result<Image> image = texture::load_image(image_path);
  if (!image) return fail(image.error());
  const Result<std::string> dds = read_file(dds_path, texture::kMaxImageFileBytes);
  if (!dds) return fail(dds.error());
  const auto layout =
      texture::read_layout({reinterpret_cast<const std::uint8_t*>(dds->data()), dds->size()});
  if (!layout || layout->levels.front().size != image->size) {
    return fail(dds_path, "this is not a texture of that image");
  }

  std::vector<std::uint8_t> rgba(4 * image->size.pixels(), 255);
  for (std::size_t i = 0; i < image->size.pixels(); ++i) {
    std::copy_n(&image->rgb[3 * i], 3, &rgba[4 * i]);
  }
  const auto [width, height] = image->size;
  std::vector<std::uint8_t> blocks(squish::GetStorageRequirements(width, height, squish::kDxt1));
  // Processor time, so that a libsquish with OpenMP counts as one thread.
  const std::clock_t start = std::clock();
  squish::CompressImage(rgba.data(), width, height, blocks.data(),
                        squish::kDxt1 | squish::kColourClusterFit);
  const double ms = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  fmt::print(R"({{"encode_ms":{},"psnr":{},"dds_psnr":{}}})"
             "\n",
             ms, psnr_of(*image, blocks.data()),
             psnr_of(*image, &(*dds)[texture::kDdsHeaderBytes]));
  return {};
}

}  // namespace
}  // namespace redoubt::baseline

int main(int argc, char** argv) {
  const std::string_view first = argc == 2 ? argv[1] : "";
  if (first == "--version") {
    fmt::print("redoubt-squish " REDOUBT_VERSION "\n");
    return 0;
  }
  if (argc != 3) {
    fmt::print(first == "--help" ? stdout : stderr, "usage: redoubt-squish IMAGE DDS\n");
    return first == "--help" ? 0 : 2;
  }
  const redoubt::Result<> compared = redoubt::baseline::compare(argv[1], argv[2]);
  if (!compared) fmt::print(stderr, "error: {}\n", compared.error().message());
  return compared ? 0 : 1;
}
