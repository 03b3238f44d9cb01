#include "server/texture/encoder.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "server/texture/backends.hpp"
#include "server/texture/dds.hpp"

namespace redoubt::texture {

bool is_worth_starting_cuda(Size size, int cores) {
  constexpr std::size_t kPixelsPerCore = 8'000'000;  // see docs/textures.md
  return size.pixels() > kPixelsPerCore * cores;
}

Result<std::vector<std::uint8_t>> encode_dds(const Image& image, EncodeOptions options,
                                             Fork& fork) {
  const DdsLayout layout = layout_of(image.size, options.mipmaps);
  std::vector<std::uint8_t> dds(layout.bytes);
  std::ranges::copy(header_of(layout), dds.begin());

  std::optional<Image> mipmap;
  const Image* source = &image;
  for (const auto& [size, offset] : layout.levels) {
    if (size != source->size) source = &mipmap.emplace(resize(*source, size, fork));
    if (options.backend == Backend::cpu) {
      encode_with_simd(*source, &dds[offset], fork);
    } else if (options.backend == Backend::plain) {
      encode_plainly(*source, &dds[offset]);
    } else if (auto problem = encode_with_cuda(*source, &dds[offset])) {
      return fail({}, std::move(*problem));
    }
  }
  return dds;
}

}  // namespace redoubt::texture
