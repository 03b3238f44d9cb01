// What the horde's SIMD loops share. Highway includes it once for each instruction set, so its
// guard toggles.
#if defined(REDOUBT_CROWD_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REDOUBT_CROWD_VECTORS_INL
#undef REDOUBT_CROWD_VECTORS_INL
#else
#define REDOUBT_CROWD_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "server/games/defense/crowd/crowd.hpp"

HWY_BEFORE_NAMESPACE();
namespace redoubt::defense::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr std::size_t kMaxLanes = Crowd::kMaxLanes;

// Calls body(tag, row) with whole vectors of soldiers, and then with narrower ones for the rest.
template <class Body>
HWY_INLINE void across(std::size_t rows, const Body& body) {
  std::size_t row = 0;
  const auto with = [&](auto d) HWY_ATTR {
    for (; row + hn::Lanes(d) <= rows; row += hn::Lanes(d)) body(d, row);
  };
  with(hn::CappedTag<float, kMaxLanes>());
  with(hn::CappedTag<float, 4>());
  with(hn::CappedTag<float, 1>());
}

// For each byte, the positions of its set bits.
inline constexpr auto kSetBits = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    std::size_t count = 0;
    for (std::uint8_t bit = 0; bit < 8; ++bit) {
      if (((byte >> bit) & 1U) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

using UpToEight = hn::CappedTag<float, 8>;

// Appends the rows of the wanted lanes, and returns the new end. It writes a whole vector there.
// Highway 1.0's CompressStore takes ten times as long, because it copies its table at each call.
template <class D>
HWY_INLINE std::uint32_t* append_rows(D d, hn::Mask<D> wanted, std::size_t row,
                                      std::uint32_t* end) {
  const hn::RebindToUnsigned<D> du;
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(d, wanted, bits.data());
  const auto lanes = hn::LoadU(hn::Rebind<std::uint8_t, D>(), kSetBits[bits[0]].data());
  hn::StoreU(hn::PromoteTo(du, lanes) + hn::Set(du, static_cast<std::uint32_t>(row)), du, end);
  return end + hn::CountTrue(d, wanted);
}

}  // namespace redoubt::defense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
