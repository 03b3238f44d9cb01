#include "server/games/defense/crowd/kernels.hpp"

#include "server/games/defense/crowd/steering.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/games/defense/crowd/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redoubt::defense::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kMaxLanes = Crowd::kPadding / 2;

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

template <class V>
HWY_INLINE V spread_of(V x, V z) {
  return hn::Max(hn::Abs(x), hn::Abs(z));
}

void find_slices(std::span<const float> at, Slicing slicing, std::uint32_t* slices) {
  across(at.size(), [&, per_m = slicing.per_m()](auto d, std::size_t row) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> di;
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto slice = hn::ConvertTo(
        di, (hn::LoadU(d, &at[row]) - hn::Set(d, slicing.start_m)) * hn::Set(d, per_m));
    hn::StoreU(hn::BitCast(du, hn::Clamp(slice, hn::Zero(di), hn::Set(di, slicing.count - 1))), du,
               slices + row);
  });
}

std::size_t find_rows(const PartitionSoldiers& soldiers, Side side, Vec2 centre, float half_side_m,
                      std::uint32_t* rows) {
  const float sign = side == Side::inside ? 1 : -1;
  const float* x = soldiers.x.data();
  const float* z = soldiers.z.data();
  std::size_t found = 0;
  across(soldiers.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto out_m = spread_of(hn::LoadU(d, x + row) - hn::Set(d, centre.x),
                                 hn::LoadU(d, z + row) - hn::Set(d, centre.z));
    const auto wanted = out_m * hn::Set(d, sign) < hn::Set(d, half_side_m * sign);
    const auto numbers = hn::Iota(du, 0) + hn::Set(du, static_cast<std::uint32_t>(row));
    found += hn::CompressStore(numbers, hn::RebindMask(du, wanted), du, rows + found);
  });
  return found;
}

// Jostle::add for the lanes at `place`, with their neighbours ever farther off in one direction,
// until all are out of reach. A lane that runs out early adds zeros meanwhile.
template <int Direction, class D, class V = hn::Vec<D>>
HWY_INLINE void sweep(D d, const Crowd& crowd, std::size_t place, V& push_x, V& push_z,
                      V& crowding) {
  const V x = hn::LoadU(d, &crowd.x[place]);
  const V y = hn::LoadU(d, &crowd.y[place]);
  const V z = hn::LoadU(d, &crowd.z[place]);
  const V reach_squared = hn::Set(d, square(kPersonalSpaceM + crowd.disorder_m));
  for (std::size_t other = place + Direction;; other += Direction) {
    const V dx = x - hn::LoadU(d, &crowd.x[other]);
    if (hn::AllFalse(d, dx * dx < reach_squared)) return;
    const V dy = y - hn::LoadU(d, &crowd.y[other]);
    const V dz = z - hn::LoadU(d, &crowd.z[other]);
    const V overlap = hn::Max(
        hn::Set(d, square(kPersonalSpaceM)) - ((dx * dx) + (dz * dz) + (dy * dy)), hn::Zero(d));
    const V weight = overlap * overlap;
    push_x += dx * weight;
    push_z += dz * weight;
    crowding += weight;
  }
}

void jostle(Crowd& crowd) {
  const hn::CappedTag<float, kMaxLanes> d;
  for (std::size_t place = Crowd::kPadding; place < crowd.end; place += hn::Lanes(d)) {
    auto push_x = hn::Zero(d);
    auto push_z = hn::Zero(d);
    auto crowding = hn::Zero(d);
    sweep<1>(d, crowd, place, push_x, push_z, crowding);
    sweep<-1>(d, crowd, place, push_x, push_z, crowding);
    hn::StoreU(push_x, d, &crowd.push_x[place]);
    hn::StoreU(push_z, d, &crowd.push_z[place]);
    hn::StoreU(crowding, d, &crowd.crowding[place]);
  }
}

template <class D, class V = hn::Vec<D>>
HWY_INLINE V length_of(D d, V x, V z) {
  return hn::Sqrt((x * x) + (z * z) + hn::Set(d, kTinyM2));
}

// Eight bits of each soldier's scrambled id, as a number up to 255.
template <int Shift, class D>
HWY_INLINE hn::Vec<D> trait(D d, const EntityId* ids) {
  const hn::RebindToUnsigned<D> du;
  const auto bits =
      hn::ShiftRight<Shift>(hn::LoadU(du, ids) * hn::Set(du, kScramble)) & hn::Set(du, 255);
  return hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<D>(), bits));
}

void choose_ways(const PartitionSoldiers& soldiers, Strides& strides) {
  across(soldiers.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const auto load = [&](const std::vector<float>& column)
                          HWY_ATTR { return hn::LoadU(d, &column[row]); };
    const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
    const auto x = load(soldiers.x);
    const auto z = load(soldiers.z);
    const auto corner_radius =
        trait<8>(d, &soldiers.id[row]) * all(kMaxCornerRadiusM / 255) *
        hn::Min(load(strides.crowding) * all(kCornerRadiusPerCrowding), all(1));
    const auto exit_x = load(strides.last_x) - load(strides.first_x);
    const auto exit_z = load(strides.last_z) - load(strides.first_z);
    const auto exit_per_m = all(1) / (spread_of(exit_x, exit_z) + all(kTinyM2));
    const auto share_from = [&](auto corner_x, auto corner_z) HWY_ATTR {
      const auto away_m = spread_of(corner_x - x, corner_z - z);
      return hn::Min(hn::Min(away_m, corner_radius) * exit_per_m, all(kMostOfExit));
    };
    const auto first_share = share_from(load(strides.first_x), load(strides.first_z));
    const auto last_share = share_from(load(strides.last_x), load(strides.last_z));

    const auto first_x = load(strides.first_x) + (exit_x * first_share);
    const auto first_z = load(strides.first_z) + (exit_z * first_share);
    const auto last_x = load(strides.last_x) - (exit_x * last_share);
    const auto last_z = load(strides.last_z) - (exit_z * last_share);

    const auto anchor_x = load(strides.anchor_x);
    const auto anchor_z = load(strides.anchor_z);
    const auto side_of = [&](auto end_x, auto end_z) HWY_ATTR {
      return ((end_x - anchor_x) * (z - anchor_z)) - ((end_z - anchor_z) * (x - anchor_x));
    };
    const auto past_first = side_of(first_x, first_z) > all(0);
    const auto past_last = side_of(last_x, last_z) < all(0);
    const auto dx =
        hn::IfThenElse(past_first, first_x, hn::IfThenElse(past_last, last_x, anchor_x)) - x;
    const auto dz =
        hn::IfThenElse(past_first, first_z, hn::IfThenElse(past_last, last_z, anchor_z)) - z;
    const auto per_m = all(1) / length_of(d, dx, dz);
    hn::StoreU(dx * per_m, d, &strides.way_x[row]);
    hn::StoreU(dz * per_m, d, &strides.way_z[row]);
  });
}

void accelerate(PartitionSoldiers& soldiers, Tick tick, const Strides& strides) {
  across(soldiers.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto load = [&](const std::vector<float>& column)
                          HWY_ATTR { return hn::LoadU(d, &column[row]); };
    const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };

    const auto scrambled = hn::LoadU(du, &soldiers.id[row]) * hn::Set(du, kScramble);
    const auto haste = trait<24>(d, &soldiers.id[row]);
    const auto speed = load(strides.kind_speed_mps) * (all(0.92F) + (haste * all(0.16F / 255)));
    const auto leftward =
        hn::TestBit(hn::ShiftRight<16>(scrambled) + hn::Set(du, tick), hn::Set(du, kSidleTicks));
    const auto sidle =
        hn::IfThenElse(hn::RebindMask(d, leftward), all(-kSidleShare), all(kSidleShare));

    const auto way_x = load(strides.way_x);
    const auto way_z = load(strides.way_z);
    const auto pressure_m = (load(strides.crowding) * all(kUsualGapM)) -
                            ((load(strides.push_x) * way_x) + (load(strides.push_z) * way_z));
    const auto held =
        hn::Clamp(pressure_m * all(kWeightScale * kSlowingPerM), all(0), all(1 - kSlowestShare));
    const auto onward = all(1) - held;
    const auto aside = sidle * (held * held);
    const auto push_x = load(strides.push_x) * all(kWeightScale * kPushPerSecond);
    const auto push_z = load(strides.push_z) * all(kWeightScale * kPushPerSecond);
    const auto limit = hn::Min(all(kMaxPushSpeedMps) / length_of(d, push_x, push_z), all(1));

    const auto blend = [&](std::vector<float>& velocity, auto way, auto push) HWY_ATTR {
      const auto change = (way * speed) + (push * limit) - load(velocity);
      hn::StoreU(load(velocity) + (change * all(kAgility)), d, &velocity[row]);
    };
    blend(soldiers.vx, (way_x * onward) + (way_z * aside), push_x);
    blend(soldiers.vz, (way_z * onward) - (way_x * aside), push_z);
  });
}

void plan_steps(const PartitionSoldiers& soldiers, Strides& strides) {
  across(soldiers.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const auto seconds = hn::Set(d, kTickSeconds);
    hn::StoreU(hn::LoadU(d, &soldiers.x[row]) + (hn::LoadU(d, &soldiers.vx[row]) * seconds), d,
               &strides.to_x[row]);
    hn::StoreU(hn::LoadU(d, &soldiers.z[row]) + (hn::LoadU(d, &soldiers.vz[row]) * seconds), d,
               &strides.to_z[row]);
  });
}

// Outline::contains, with the edges as lanes.
HWY_INLINE bool contains(const nav::Outline& outline, Vec2 point) {
  const hn::CappedTag<float, nav::Outline::kLanes> d;
  for (std::size_t edge = 0; edge < nav::kMaxCorners; edge += hn::Lanes(d)) {
    const auto depth = (hn::Load(d, &outline.inward_x[edge]) * hn::Set(d, point.x)) +
                       (hn::Load(d, &outline.inward_z[edge]) * hn::Set(d, point.z)) +
                       hn::Load(d, &outline.offset[edge]);
    if (!hn::AllFalse(d, depth < hn::Set(d, -nav::kSlackM))) return false;
  }
  return true;
}

void step_within_polygons(PartitionSoldiers& soldiers, const nav::Tile& tile, Strides& strides) {
  strides.exceptions.clear();
  const std::span polygons(soldiers.polygon);
  const nav::Outline* outlines = tile.outlines.data();
  const float* to_x = strides.to_x.data();
  const float* to_z = strides.to_z.data();
  float* x = soldiers.x.data();
  float* z = soldiers.z.data();
  for (std::size_t row = 0; row < polygons.size(); ++row) {
    const Vec2 to{to_x[row], to_z[row]};
    if (polygons[row] != kLost && contains(outlines[polygons[row]], to)) [[likely]] {
      x[row] = to.x;
      z[row] = to.z;
    } else {
      strides.exceptions.push_back(static_cast<std::uint32_t>(row));
    }
  }
}

}  // namespace redoubt::defense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redoubt::defense {

HWY_EXPORT(find_slices);
HWY_EXPORT(find_rows);
HWY_EXPORT(jostle);
HWY_EXPORT(choose_ways);
HWY_EXPORT(accelerate);
HWY_EXPORT(plan_steps);
HWY_EXPORT(step_within_polygons);

void find_slices(std::span<const float> at, Slicing slicing, std::uint32_t* slices) {
  HWY_DYNAMIC_DISPATCH(find_slices)(at, slicing, slices);
}

std::span<const std::uint32_t> find_rows(const PartitionSoldiers& soldiers, Side side, Vec2 centre,
                                         float half_side_m) {
  thread_local std::vector<std::uint32_t> rows;
  grow_to(soldiers.size() + Crowd::kPadding, rows);
  return {rows.data(),
          HWY_DYNAMIC_DISPATCH(find_rows)(soldiers, side, centre, half_side_m, rows.data())};
}

// A larger partition's columns are long enough for the processor to fetch ahead by itself.
constexpr std::size_t kFewSoldiers = 48;

void prefetch_columns(const PartitionSoldiers& soldiers) {
  if (soldiers.size() == 0 || soldiers.size() > kFewSoldiers) return;
  const auto fetch = [](const auto&... columns) {
    ((hwy::Prefetch(&columns.front()), hwy::Prefetch(&columns.back())), ...);
  };
  fetch(soldiers.polygon, soldiers.x, soldiers.z, soldiers.vx, soldiers.vz, soldiers.y, soldiers.id,
        soldiers.kind, soldiers.jostled);
}

void prefetch_polygons(const PartitionSoldiers& soldiers, const nav::Tile& tile) {
  if (soldiers.size() > kFewSoldiers) return;
  for (const std::uint16_t polygon : soldiers.polygon) {
    if (polygon == kLost) continue;
    hwy::Prefetch(tile.outlines[polygon].inward_x.data());
    hwy::Prefetch(tile.outlines[polygon].offset.data());
  }
}

void look_up_headings(const PartitionSoldiers& soldiers, std::span<const nav::Heading> headings,
                      std::span<const float> kind_speeds_mps, Strides& strides) {
  const std::size_t rows = soldiers.size();
  bool any_exception = false;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint16_t polygon = soldiers.polygon[row];
    strides.kind_speed_mps[row] = kind_speeds_mps[soldiers.kind[row]];
    any_exception |= polygon == kLost || !headings[polygon].has_route();
    if (polygon != kLost) strides.set_heading(row, headings[polygon]);
  }
  // A separate loop, since one that may grow a vector must reload every column's address.
  strides.exceptions.clear();
  for (std::uint32_t row = 0; any_exception && row < rows; ++row) {
    const std::uint16_t polygon = soldiers.polygon[row];
    if (polygon == kLost || !headings[polygon].has_route()) strides.exceptions.push_back(row);
  }
}

void follow_ground(PartitionSoldiers& soldiers, const nav::Tile& tile, Strides& strides) {
  if (tile.layers.empty()) return;
  const Vec3 corner = tile.layers.front().corner;
  find_slices(soldiers.x, {corner.x, kPartitionM, nav::kTileVoxels}, strides.voxel_x.data());
  find_slices(soldiers.z, {corner.z, kPartitionM, nav::kTileVoxels}, strides.voxel_z.data());
  const bool one_floor = tile.layers.size() == 1;
  for (std::size_t row = 0, rows = soldiers.size(); row < rows; ++row) {
    if (soldiers.polygon[row] == kLost) continue;
    const nav::Layer& layer =
        tile.layers[one_floor ? 0 : tile.polygons[soldiers.polygon[row]].layer];
    soldiers.y[row] = layer.height_of(
        static_cast<int>((strides.voxel_z[row] * nav::kTileVoxels) + strides.voxel_x[row]));
  }
}

void jostle(PartitionSoldiers& soldiers, Crowd& crowd, Strides& strides) {
  const std::size_t rows = soldiers.size();
  HWY_DYNAMIC_DISPATCH(jostle)(crowd);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t place = crowd.places[row];
    strides.push_x[row] = crowd.push_x[place];
    strides.push_z[row] = crowd.push_z[place];
    strides.crowding[row] = crowd.crowding[place];
  }
  std::ranges::transform(std::span(strides.crowding).first(rows), soldiers.jostled.begin(),
                         [](float crowding) { return crowding > 0; });
}

void choose_ways(const PartitionSoldiers& soldiers, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(choose_ways)(soldiers, strides);
}

void accelerate(PartitionSoldiers& soldiers, Tick tick, const Strides& strides) {
  HWY_DYNAMIC_DISPATCH(accelerate)(soldiers, tick, strides);
}

void plan_steps(const PartitionSoldiers& soldiers, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(plan_steps)(soldiers, strides);
}

void step_within_polygons(PartitionSoldiers& soldiers, const nav::Tile& tile, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(step_within_polygons)(soldiers, tile, strides);
}

}  // namespace redoubt::defense
#endif
