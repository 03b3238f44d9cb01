// Turns an image into a .dds file of DXT1 blocks. See docs/textures.md.
#pragma once

#include <cstdint>
#include <vector>

#include "server/texture/image.hpp"
#include "shared/core/result.hpp"

namespace redoubt::texture {

enum class Backend : std::uint8_t { cpu, cuda, plain };

struct EncodeOptions {
  Backend backend = Backend::cpu;
  bool mipmaps = true;
};

// Whether the CPU would take longer over an image than CUDA takes to start.
[[nodiscard]] bool is_worth_starting_cuda(Size size, int cores);

// Only CUDA can fail. The bytes do not depend on the back end or the fork.
[[nodiscard]] Result<std::vector<std::uint8_t>> encode_dds(const Image& image,
                                                           EncodeOptions options, Fork& fork);

}  // namespace redoubt::texture
