#include "server/texture/backends.hpp"
#include "server/texture/plain_fit.hpp"

namespace redoubt::texture {

void encode_plainly(const Image& image, std::uint8_t* blocks) {
  const Tables& modes = tables();
  for (std::size_t block = 0; block < blocks_in(image.size); ++block) {
    plain::encode_block(image.rgb.data(), image.size, block, modes, blocks);
  }
}

}  // namespace redoubt::texture
