#include "server/games/defense/crowd/kernels.hpp"

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/crowd/steering.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/games/defense/crowd/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "server/games/defense/crowd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace redoubt::defense::HWY_NAMESPACE {

template <class V>
HWY_INLINE V spread_of(V x, V z) {
  return hn::Max(hn::Abs(x), hn::Abs(z));
}

// Whether every value is this one. On open ground, a block is all of one polygon and one kind.
template <class T>
HWY_INLINE bool all_are(std::span<const T> values, T value) {
  const hn::ScalableTag<T> d;
  auto differences = hn::Zero(d);
  std::size_t row = 0;
  for (; row + hn::Lanes(d) <= values.size(); row += hn::Lanes(d))
    differences |= hn::LoadU(d, &values[row]) ^ hn::Set(d, value);
  for (; row < values.size(); ++row) {
    if (values[row] != value) return false;
  }
  return hn::AllTrue(d, differences == hn::Zero(d));
}

// It may write past the last row, as far as a column's padding allows.
HWY_INLINE void fill(Strides::Column<float>& column, std::size_t rows, float value) {
  const hn::CappedTag<float, kMaxLanes> d;
  for (std::size_t row = 0; row < rows; row += hn::Lanes(d))
    hn::StoreU(hn::Set(d, value), d, &column[row]);
}

void look_up_speeds(const SoldierBlock& soldiers, std::span<const float> kind_speeds_mps,
                    Strides& strides) {
  const std::span kinds = soldiers.kind;
  fill(strides.speed_share, kinds.size(), 1);
  if (all_are(kinds, kinds.front())) {
    fill(strides.kind_speed_mps, kinds.size(), kind_speeds_mps[kinds.front()]);
    return;
  }
  for (std::size_t row = 0; row < kinds.size(); ++row)
    strides.kind_speed_mps[row] = kind_speeds_mps[kinds[row]];
}

std::size_t look_up_headings(const SoldierBlock& soldiers, std::span<const nav::Heading> headings,
                             Strides& strides) {
  const std::span<const std::uint16_t> polygons = soldiers.polygon;
  const auto has_route = [&](std::uint16_t polygon) {
    return polygon != kLost && headings[polygon].has_route();
  };
  if (has_route(polygons.front()) && all_are(polygons, polygons.front())) {
    const nav::Heading& heading = headings[polygons.front()];
    fill(strides.first_x, polygons.size(), heading.exit.first.x);
    fill(strides.first_z, polygons.size(), heading.exit.first.z);
    fill(strides.last_x, polygons.size(), heading.exit.last.x);
    fill(strides.last_z, polygons.size(), heading.exit.last.z);
    fill(strides.anchor_x, polygons.size(), heading.anchor.x);
    fill(strides.anchor_z, polygons.size(), heading.anchor.z);
    fill(strides.max_corner_radius_m, polygons.size(), max_corner_radius_at(heading));
    return 0;
  }
  std::size_t exceptions = 0;
  for (std::uint32_t row = 0; row < polygons.size(); ++row) {
    if (has_route(polygons[row])) [[likely]] {
      strides.set_heading(row, headings[polygons[row]]);
    } else {
      strides.exception_rows[exceptions++] = row;
    }
  }
  return exceptions;
}

void slow_down(Points points, Vec2 centre, float radius_m, float share, Strides& strides) {
  across(points.x.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const auto dx = hn::LoadU(d, &points.x[row]) - hn::Set(d, centre.x);
    const auto dz = hn::LoadU(d, &points.z[row]) - hn::Set(d, centre.z);
    const auto inside = (dx * dx) + (dz * dz) < hn::Set(d, square(radius_m));
    hn::StoreU(hn::Min(hn::LoadU(d, &strides.speed_share[row]),
                       hn::IfThenElse(inside, hn::Set(d, share), hn::Set(d, 1))),
               d, &strides.speed_share[row]);
  });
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

void choose_ways(const SoldierBlock& soldiers, Strides& strides) {
  across(soldiers.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const auto load = [&](const auto& column) HWY_ATTR { return hn::LoadU(d, &column[row]); };
    const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
    const auto x = load(soldiers.x);
    const auto z = load(soldiers.z);
    const auto corner_radius =
        trait<8>(d, &soldiers.id[row]) * (load(strides.max_corner_radius_m) * all(1.0F / 255)) *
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

void accelerate(const SoldierBlock& soldiers, Tick tick, const Strides& strides) {
  across(soldiers.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto load = [&](const auto& column) HWY_ATTR { return hn::LoadU(d, &column[row]); };
    const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };

    const auto scrambled = hn::LoadU(du, &soldiers.id[row]) * hn::Set(du, kScramble);
    const auto haste = trait<24>(d, &soldiers.id[row]);
    const auto speed = load(strides.kind_speed_mps) * load(strides.speed_share) *
                       (all(0.92F) + (haste * all(0.16F / 255)));
    const auto leftward =
        hn::TestBit(hn::ShiftRight<16>(scrambled) + hn::Set(du, tick), hn::Set(du, kSidleTicks));
    const auto sidle =
        hn::IfThenElse(hn::RebindMask(d, leftward), all(-kSidleShare), all(kSidleShare));

    const auto way_x = load(strides.way_x);
    const auto way_z = load(strides.way_z);
    const auto pressure_m = (load(strides.crowding) * all(kUsualGapM)) -
                            ((load(strides.push_x) * way_x) + (load(strides.push_z) * way_z));
    const auto room = hn::Clamp(all(kJammedCrowding) - (load(strides.crowding) * all(kWeightScale)),
                                all(0), all(1));
    const auto held = hn::Clamp(pressure_m * all(kWeightScale * kSlowingPerM), all(0),
                                all(1) - (all(kSlowestShare) * room));
    const auto onward = all(1) - held;
    const auto aside = sidle * (held * held);
    const auto push_x = load(strides.push_x) * all(kWeightScale * kPushPerSecond);
    const auto push_z = load(strides.push_z) * all(kWeightScale * kPushPerSecond);
    const auto limit = hn::Min(all(kMaxPushSpeedMps) / length_of(d, push_x, push_z), all(1));

    const auto blend = [&](std::span<float> velocity, auto way, auto push) HWY_ATTR {
      const auto change = (way * speed) + (push * limit) - load(velocity);
      hn::StoreU(load(velocity) + (change * all(kAgility)), d, &velocity[row]);
    };
    blend(soldiers.vx, (way_x * onward) + (way_z * aside), push_x);
    blend(soldiers.vz, (way_z * onward) - (way_x * aside), push_z);
  });
}

void plan_steps(const SoldierBlock& soldiers, Strides& strides) {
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

// Outline::contains, with the soldiers as lanes. Returns the rows done, which are whole vectors.
std::size_t step_within_one(const SoldierBlock& soldiers, const nav::Outline& outline,
                            std::size_t edges, Strides& strides, std::uint32_t*& exceptions) {
  const UpToEight d;
  float* const x = soldiers.x.data();
  float* const z = soldiers.z.data();
  const std::size_t rows = soldiers.size();
  std::size_t row = 0;
  for (; row + hn::Lanes(d) <= rows; row += hn::Lanes(d)) {
    const auto to_x = hn::LoadU(d, &strides.to_x[row]);
    const auto to_z = hn::LoadU(d, &strides.to_z[row]);
    auto least_depth = hn::Zero(d);
    for (std::size_t edge = 0; edge < edges; ++edge) {
      least_depth = hn::Min(least_depth, (hn::Set(d, outline.inward_x[edge]) * to_x) +
                                             (hn::Set(d, outline.inward_z[edge]) * to_z) +
                                             hn::Set(d, outline.offset[edge]));
    }
    const auto leaves = least_depth < hn::Set(d, -nav::kSlackM);
    hn::StoreU(hn::IfThenElse(leaves, hn::LoadU(d, x + row), to_x), d, x + row);
    hn::StoreU(hn::IfThenElse(leaves, hn::LoadU(d, z + row), to_z), d, z + row);
    if (!hn::AllFalse(d, leaves)) exceptions = append_rows(d, leaves, row, exceptions);
  }
  return row;
}

std::size_t step_within_polygons(const SoldierBlock& soldiers, const nav::Tile& tile,
                                 Strides& strides) {
  const std::span<const std::uint16_t> polygons = soldiers.polygon;
  const nav::Outline* outlines = tile.outlines.data();
  float* const x = soldiers.x.data();
  float* const z = soldiers.z.data();
  std::uint32_t* exceptions = strides.exception_rows.data();
  std::size_t row = 0;
  if (const std::uint16_t first = polygons.front(); first != kLost && all_are(polygons, first)) {
    row = step_within_one(soldiers, outlines[first], tile.polygons[first].corner_count, strides,
                          exceptions);
  }
  for (; row < polygons.size(); ++row) {
    const Vec2 to{strides.to_x[row], strides.to_z[row]};
    if (polygons[row] != kLost && contains(outlines[polygons[row]], to)) [[likely]] {
      x[row] = to.x;
      z[row] = to.z;
    } else {
      *exceptions++ = static_cast<std::uint32_t>(row);
    }
  }
  return exceptions - strides.exception_rows.data();
}

}  // namespace redoubt::defense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redoubt::defense {

HWY_EXPORT(look_up_speeds);
HWY_EXPORT(look_up_headings);
HWY_EXPORT(slow_down);
HWY_EXPORT(choose_ways);
HWY_EXPORT(accelerate);
HWY_EXPORT(plan_steps);
HWY_EXPORT(step_within_polygons);

void look_up_speeds(const SoldierBlock& soldiers, std::span<const float> kind_speeds_mps,
                    Strides& strides) {
  HWY_DYNAMIC_DISPATCH(look_up_speeds)(soldiers, kind_speeds_mps, strides);
}

Exceptions look_up_headings(const SoldierBlock& soldiers, std::span<const nav::Heading> headings,
                            Strides& strides) {
  return {strides.exception_rows.data(),
          HWY_DYNAMIC_DISPATCH(look_up_headings)(soldiers, headings, strides)};
}

void follow_ground(const SoldierBlock& soldiers, const nav::Tile& tile, Strides& strides) {
  if (tile.layers.empty()) return;
  const Vec3 corner = tile.layers.front().corner;
  find_cells(soldiers.points(),
             {Slicing::covering(corner.x, kPartitionM, nav::kTileVoxels),
              Slicing::covering(corner.z, kPartitionM, nav::kTileVoxels)},
             strides.cell.data());
  const std::span<float> y = soldiers.y;
  const std::span<const std::uint16_t> polygons = soldiers.polygon;
  const nav::Layer* const layers = tile.layers.data();
  const bool one_floor = tile.layers.size() == 1;
  for (std::size_t row = 0; row < y.size(); ++row) {
    if (polygons[row] == kLost) continue;
    const nav::Layer& layer = layers[one_floor ? 0 : tile.polygons[polygons[row]].layer];
    y[row] = layer.height_of(static_cast<int>(strides.cell[row]));
  }
}

void look_up_jostles(const SoldierBlock& soldiers, const Crowd& crowd, Strides& strides) {
  const std::size_t rows = soldiers.size();
  const std::uint32_t* const places = crowd.places.data() + soldiers.first_row;
  for (std::size_t row = 0; row < rows; ++row) {
    strides.push_x[row] = crowd.push_x[places[row]];
    strides.push_z[row] = crowd.push_z[places[row]];
    strides.crowding[row] = crowd.crowding[places[row]];
  }
  std::ranges::transform(std::span(strides.crowding).first(rows), soldiers.jostled.begin(),
                         [](float crowding) { return crowding > 0; });
}

void slow_down(Points points, Vec2 centre, float radius_m, float share, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(slow_down)(points, centre, radius_m, share, strides);
}

void choose_ways(const SoldierBlock& soldiers, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(choose_ways)(soldiers, strides);
}

void accelerate(const SoldierBlock& soldiers, Tick tick, const Strides& strides) {
  HWY_DYNAMIC_DISPATCH(accelerate)(soldiers, tick, strides);
}

void plan_steps(const SoldierBlock& soldiers, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(plan_steps)(soldiers, strides);
}

Exceptions step_within_polygons(const SoldierBlock& soldiers, const nav::Tile& tile,
                                Strides& strides) {
  return {strides.exception_rows.data(),
          HWY_DYNAMIC_DISPATCH(step_within_polygons)(soldiers, tile, strides)};
}

}  // namespace redoubt::defense
#endif
