#include <algorithm>
#include <array>

#include "server/texture/backends.hpp"
#include "server/texture/tables.hpp"

// Arm's scalable vectors have no size, so they cannot be put in arrays.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/texture/simd_backend.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redoubt::texture::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kTag;
constexpr hn::RebindToSigned<decltype(kTag)> kWholeTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

using Real = hn::Vec<decltype(kTag)>;
using Mask = hn::Mask<decltype(kTag)>;

HWY_INLINE Real all(float value) { return hn::Set(kTag, value); }
HWY_INLINE Real least(Real a, Real b) { return hn::Min(a, b); }
HWY_INLINE Real most(Real a, Real b) { return hn::Max(a, b); }
HWY_INLINE Real round_down(Real a) { return hn::Floor(a); }
HWY_INLINE Real choose(Mask first, Real a, Real b) { return hn::IfThenElse(first, a, b); }
HWY_INLINE Real one_if(Mask mask) { return hn::IfThenElseZero(mask, all(1)); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kTag, mask); }
HWY_INLINE Real look_up(const float* table, Real at) {
  return hn::GatherIndex(kTag, table, hn::ConvertTo(kWholeTag, at));
}

#define REDOUBT_FIT HWY_INLINE
#include "server/texture/cluster_fit.hpp"
#undef REDOUBT_FIT

void encode_range(const Image& image, std::size_t begin, std::size_t end, std::uint8_t* blocks) {
  const Tables& modes = tables();
  for (std::size_t first = begin; first < end; first += kLanes) {
    const std::size_t count = std::min(kLanes, end - first);
    std::array<float, kBlockTexels * kLanes> numbers{};  // lanes to spare get a black block
    for (std::size_t lane = 0; lane < count; ++lane) {
      gather_block(image.rgb.data(), image.size, first + lane, &numbers[lane], kLanes);
    }
    std::array<Real, kBlockTexels> texels;
    for (std::size_t i = 0; i < kBlockTexels; ++i)
      texels[i] = hn::LoadU(kTag, &numbers[i * kLanes]);

    const Words words = fit_block(texels, modes);
    for (std::size_t i = 0; i < kBlockWords; ++i) hn::StoreU(words[i], kTag, &numbers[i * kLanes]);
    for (std::size_t lane = 0; lane < count; ++lane) {
      store_block(&numbers[lane], kLanes, blocks + ((first + lane) * kBlockBytes));
    }
  }
}

}  // namespace redoubt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redoubt::texture {

HWY_EXPORT(encode_range);

void encode_with_simd(const Image& image, std::uint8_t* blocks, Fork& fork) {
  constexpr std::size_t kBlocksPerTask = 128;
  const std::size_t count = blocks_in(image.size);
  fork.each((count + kBlocksPerTask - 1) / kBlocksPerTask, [&](std::size_t task) {
    const std::size_t begin = task * kBlocksPerTask;
    HWY_DYNAMIC_DISPATCH(encode_range)(image, begin, std::min(begin + kBlocksPerTask, count),
                                       blocks);
  });
}

}  // namespace redoubt::texture
#endif
