// Stubs that report CUDA as unavailable in a build without cuda_backend.cu.
#include "server/texture/backends.hpp"

#ifndef REDOUBT_HAS_CUDA
namespace redoubt::texture {

std::optional<std::string> start_cuda() { return "this program was built without CUDA"; }

std::optional<std::string> encode_with_cuda(const Image& /*image*/, std::uint8_t* /*blocks*/) {
  return start_cuda();
}

}  // namespace redoubt::texture
#endif
