// The cluster fit on a GPU, with a thread for each block. All threads of a warp read the same
// clustering at the same time, so a table costs one broadcast, and reads of their own sums
// coalesce.
#include <cuda_runtime.h>

#include "server/texture/backends.hpp"
#include "server/texture/plain_fit.hpp"

namespace redoubt::texture {
namespace {

constexpr unsigned kThreadsPerGroup = 64;

__global__ void encode_blocks(const std::uint8_t* __restrict__ rgb, Size size,
                              const Tables* __restrict__ modes, std::uint8_t* __restrict__ blocks) {
  const std::size_t block = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (block < blocks_in(size)) plain::encode_block(rgb, size, block, *modes, blocks);
}

class DeviceMemory {
 public:
  DeviceMemory() = default;
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() { cudaFree(bytes_); }

  cudaError_t allocate(std::size_t count) { return cudaMalloc(&bytes_, count); }
  [[nodiscard]] std::uint8_t* at(std::size_t offset) const { return bytes_ + offset; }

 private:
  std::uint8_t* bytes_ = nullptr;
};

cudaError_t encode(const Image& image, std::uint8_t* blocks) {
  const std::size_t count = blocks_in(image.size);
  DeviceMemory memory;  // the tables, the blocks and the image, in one allocation
  cudaError_t status = memory.allocate(sizeof(Tables) + (count * kBlockBytes) + image.rgb.size());
  if (status != cudaSuccess) return status;
  auto* modes = reinterpret_cast<Tables*>(memory.at(0));
  std::uint8_t* output = memory.at(sizeof(Tables));
  std::uint8_t* input = output + (count * kBlockBytes);

  status = cudaMemcpy(modes, &tables(), sizeof(Tables), cudaMemcpyHostToDevice);
  if (status != cudaSuccess) return status;
  status = cudaMemcpy(input, image.rgb.data(), image.rgb.size(), cudaMemcpyHostToDevice);
  if (status != cudaSuccess) return status;
  const auto groups = static_cast<unsigned>((count + kThreadsPerGroup - 1) / kThreadsPerGroup);
  encode_blocks<<<groups, kThreadsPerGroup>>>(input, image.size, modes, output);
  status = cudaGetLastError();
  if (status != cudaSuccess) return status;
  return cudaMemcpy(blocks, output, count * kBlockBytes, cudaMemcpyDeviceToHost);
}

}  // namespace

std::optional<std::string> start_cuda() {
  // This makes the context and loads the kernel, so it also fails on a device that is too old.
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, encode_blocks);
  if (status == cudaSuccess) return std::nullopt;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  return std::string("there is no usable CUDA device: ") +
         (driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status));
}

std::optional<std::string> encode_with_cuda(const Image& image, std::uint8_t* blocks) {
  const cudaError_t status = encode(image, blocks);
  if (status == cudaSuccess) return std::nullopt;
  return std::string("the CUDA device failed: ") + cudaGetErrorString(status);
}

}  // namespace redoubt::texture
