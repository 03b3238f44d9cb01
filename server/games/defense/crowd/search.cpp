#include "server/games/defense/crowd/search.hpp"

#include "server/games/defense/crowd/steering.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/games/defense/crowd/search.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "server/games/defense/crowd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace redoubt::defense::HWY_NAMESPACE {

constexpr std::size_t kPrefetchRows = 256;

// Slicing::of.
template <class D>
HWY_INLINE auto slice_of(D d, const float* at, Slicing slicing) {
  const hn::RebindToSigned<D> di;
  const auto slice = hn::ConvertTo(
      di, (hn::LoadU(d, at) - hn::Set(d, slicing.start_m)) * hn::Set(d, slicing.per_m));
  return hn::Clamp(slice, hn::Zero(di), hn::Set(di, slicing.count - 1));
}

void find_cells(Points points, CellGrid grid, std::uint32_t* cells) {
  across(points.x.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> di;
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto cell = (slice_of(d, &points.z[row], grid.strips) * hn::Set(di, grid.stride)) +
                      slice_of(d, &points.x[row], grid.columns);
    hn::StoreU(hn::BitCast(du, cell), du, cells + row);
  });
}

template <Area kArea, class D>
HWY_INLINE hn::Mask<D> is_in_area(D d, const float* x, const float* z, Vec2 centre,
                                  float half_side_m) {
  const auto dx = hn::Abs(hn::LoadU(d, x) - hn::Set(d, centre.x));
  const auto dz = hn::Abs(hn::LoadU(d, z) - hn::Set(d, centre.z));
  if constexpr (kArea == Area::inside) return hn::Max(dx, dz) < hn::Set(d, half_side_m);
  if constexpr (kArea == Area::outside) return hn::Max(dx, dz) > hn::Set(d, half_side_m);
  return hn::Min(dx, dz) > hn::Set(d, half_side_m);
}

// Not through across(), whose captures would be loaded again after every store.
template <Area kArea>
std::uint32_t* find_rows_in(Points points, Vec2 centre, float half_side_m, std::uint32_t* end) {
  const UpToEight d;
  const hn::CappedTag<float, 1> one;
  const float* const x = points.x.data();
  const float* const z = points.z.data();
  const std::size_t rows = points.x.size();
  std::size_t row = 0;
  for (; row + hn::Lanes(d) <= rows; row += hn::Lanes(d)) {
    hwy::Prefetch(x + std::min(row + kPrefetchRows, rows - 1));
    hwy::Prefetch(z + std::min(row + kPrefetchRows, rows - 1));
    const auto wanted = is_in_area<kArea>(d, x + row, z + row, centre, half_side_m);
    if (kArea != Area::corners || !hn::AllFalse(d, wanted)) end = append_rows(d, wanted, row, end);
  }
  for (; row < rows; ++row)
    end = append_rows(one, is_in_area<kArea>(one, x + row, z + row, centre, half_side_m), row, end);
  return end;
}

std::uint32_t* find_rows(Points points, Area area, Vec2 centre, float half_side_m,
                         std::uint32_t* rows) {
  if (area == Area::inside) return find_rows_in<Area::inside>(points, centre, half_side_m, rows);
  if (area == Area::outside) return find_rows_in<Area::outside>(points, centre, half_side_m, rows);
  return find_rows_in<Area::corners>(points, centre, half_side_m, rows);
}

// Jostle::add for each lane, with every soldier of the cells within reach of any lane. One that is
// too far from a lane adds zeros to it, so wider vectors give the same sums.
template <bool kHasFloors>
void jostle_strip(Crowd& crowd, int strip) {
  const hn::CappedTag<float, kMaxLanes> d;
  const auto [columns, strips, stride] = crowd.grid;
  const float* const xs = crowd.x.data();
  const float* const ys = crowd.y.data();
  const float* const zs = crowd.z.data();
  const std::size_t end = crowd.start_of(strip, columns.count);
  for (std::size_t place = crowd.start_of(strip, 0); place < end; place += hn::Lanes(d)) {
    const std::size_t last = std::min(place + hn::Lanes(d), end) - 1;
    const int from_column = std::max(columns.of(xs[place]) - crowd.reach_columns, 0);
    const int to_column = std::min(columns.of(xs[last]) + crowd.reach_columns + 1, columns.count);
    const auto x = hn::LoadU(d, xs + place);
    const auto y = hn::LoadU(d, ys + place);
    const auto z = hn::LoadU(d, zs + place);
    auto push_x = hn::Zero(d);
    auto push_z = hn::Zero(d);
    auto crowding = hn::Zero(d);
    for (int near = std::max(strip - 1, 0); near <= std::min(strip + 1, strips.count - 1); ++near) {
      const std::size_t stop = crowd.start_of(near, to_column);
      for (std::size_t other = crowd.start_of(near, from_column); other < stop; ++other) {
        const auto dx = x - hn::Set(d, xs[other]);
        const auto dz = z - hn::Set(d, zs[other]);
        auto squared = (dx * dx) + (dz * dz);
        if constexpr (kHasFloors) {
          const auto dy = y - hn::Set(d, ys[other]);
          squared += dy * dy;
        }
        const auto overlap = hn::Max(hn::Set(d, square(kPersonalSpaceM)) - squared, hn::Zero(d));
        const auto weight = overlap * overlap;
        push_x += dx * weight;
        push_z += dz * weight;
        crowding += weight;
      }
    }
    hn::StoreU(push_x, d, &crowd.push_x[place]);
    hn::StoreU(push_z, d, &crowd.push_z[place]);
    // Each lane met its own soldier too.
    hn::StoreU(crowding - hn::Set(d, square(square(kPersonalSpaceM))), d, &crowd.crowding[place]);
  }
}

void jostle(Crowd& crowd, int strip) {
  crowd.has_floors ? jostle_strip<true>(crowd, strip) : jostle_strip<false>(crowd, strip);
}

}  // namespace redoubt::defense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redoubt::defense {

HWY_EXPORT(find_cells);
HWY_EXPORT(find_rows);
HWY_EXPORT(jostle);

void find_cells(Points points, const CellGrid& grid, std::uint32_t* cells) {
  HWY_DYNAMIC_DISPATCH(find_cells)(points, grid, cells);
}

std::span<const std::uint32_t> find_rows(Points points, Area area, Vec2 centre, float half_side_m) {
  thread_local std::vector<std::uint32_t> rows;
  grow_to(points.x.size() + Crowd::kMaxLanes, rows);
  return {rows.data(),
          HWY_DYNAMIC_DISPATCH(find_rows)(points, area, centre, half_side_m, rows.data())};
}

void jostle(Crowd& crowd, int strip) { HWY_DYNAMIC_DISPATCH(jostle)(crowd, strip); }

}  // namespace redoubt::defense
#endif
