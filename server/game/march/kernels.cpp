#include "server/game/march/kernels.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/game/march/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redoubt::game::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Calls body(tag, row) with whole vectors of soldiers, and then with single lanes for the
// remainder.
template <class Body>
HWY_INLINE void across(std::size_t rows, const Body& body) {
  const hn::ScalableTag<float> wide;
  std::size_t row = 0;
  for (; row + hn::Lanes(wide) <= rows; row += hn::Lanes(wide)) body(wide, row);
  for (; row < rows; ++row) body(hn::CappedTag<float, 1>(), row);
}

template <class D>
HWY_INLINE auto index_along(D d, hn::Vec<D> from_corner_m) {
  const hn::RebindToSigned<D> di;
  const auto cells =
      (from_corner_m + hn::Set(d, Crowd::kCellSideM)) * hn::Set(d, 1 / Crowd::kCellSideM);
  return hn::Clamp(hn::ConvertTo(di, cells), hn::Zero(di), hn::Set(di, Crowd::kSide - 1));
}

void find_cells(Vec2 corner, std::span<const float> x, std::span<const float> z,
                std::int32_t* cells) {
  across(x.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> di;
    const auto column = index_along(d, hn::LoadU(d, &x[row]) - hn::Set(d, corner.x));
    const auto line = index_along(d, hn::LoadU(d, &z[row]) - hn::Set(d, corner.z));
    hn::StoreU((line * hn::Set(di, Crowd::kStride)) + column, di, cells + row);
  });
}

void find_near_border(const Troop& troop, Vec2 corner, float margin_m,
                      std::vector<std::uint32_t>& rows) {
  rows.resize(troop.size() + HWY_LANES(float));
  std::size_t found = 0;
  across(troop.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto dx = hn::Abs(hn::LoadU(d, &troop.x[row]) - hn::Set(d, corner.x + (kPartitionM / 2)));
    const auto dz = hn::Abs(hn::LoadU(d, &troop.z[row]) - hn::Set(d, corner.z + (kPartitionM / 2)));
    const auto near = hn::Max(dx, dz) > hn::Set(d, (kPartitionM / 2) - margin_m);
    found += hn::CompressStore(hn::Iota(du, static_cast<std::uint32_t>(row)),
                               hn::RebindMask(du, near), du, &rows[found]);
  });
  rows.resize(found);
}

void find_ways(const Troop& troop, std::span<const nav::Heading> headings,
               std::span<const float> kind_speeds_mps, Strides& strides) {
  strides.exceptions.clear();
  for (std::uint32_t row = 0; row < troop.size(); ++row) {
    Vec2 aim{troop.x[row], troop.z[row]};
    if (troop.polygon[row] != kLost && headings[troop.polygon[row]].has_route()) {
      aim = headings[troop.polygon[row]].aim(aim);
    } else {
      strides.exceptions.push_back(row);
    }
    strides.way_x[row] = aim.x;
    strides.way_z[row] = aim.z;
    strides.speed_mps[row] = own_speed_mps(kind_speeds_mps[troop.kind[row]], troop.id[row]);
  }
  across(troop.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const auto dx = hn::LoadU(d, &strides.way_x[row]) - hn::LoadU(d, &troop.x[row]);
    const auto dz = hn::LoadU(d, &strides.way_z[row]) - hn::LoadU(d, &troop.z[row]);
    const auto scale = hn::Set(d, 1) / hn::Sqrt((dx * dx) + (dz * dz) + hn::Set(d, kTinyM2));
    hn::StoreU(dx * scale, d, &strides.way_x[row]);
    hn::StoreU(dz * scale, d, &strides.way_z[row]);
  });
}

// Here the lanes are one soldier's neighbours, so a vector holds all of a line's in an ordinary
// crowd.
void jostle(const Troop& troop, const Crowd& crowd, Strides& strides) {
  const hn::CappedTag<float, Crowd::kPadding> d;
  const hn::RebindToSigned<decltype(d)> di;
  for (std::size_t row = 0; row < troop.size(); ++row) {
    const Vec3 self = troop.position(row);
    const int cell = crowd.cell_of(flat(self) - Vec2{Crowd::kCellSideM / 2, Crowd::kCellSideM / 2});
    auto push_x = hn::Zero(di);
    auto push_z = hn::Zero(di);
    auto from_ahead = hn::Zero(di);
    for (const int start : {cell, cell + Crowd::kStride}) {
      std::size_t i = crowd.first[start];
      do {
        const auto dx = hn::Set(d, self.x) - hn::LoadU(d, &crowd.x[i]);
        const auto dy = hn::Set(d, self.y) - hn::LoadU(d, &crowd.y[i]);
        const auto dz = hn::Set(d, self.z) - hn::LoadU(d, &crowd.z[i]);
        const auto squared = (dx * dx) + (dz * dz) + (dy * dy);
        const auto overlap = hn::Max(hn::Set(d, square(kPersonalSpaceM)) - squared, hn::Zero(d));
        const auto weight =
            overlap * hn::Set(d, kPushUnits) / (squared + hn::Set(d, kPushSofteningM2));
        const auto along = (dx * weight * hn::Set(d, strides.way_x[row])) +
                           (dz * weight * hn::Set(d, strides.way_z[row]));
        push_x += hn::ConvertTo(di, dx * weight);
        push_z += hn::ConvertTo(di, dz * weight);
        from_ahead -= hn::ConvertTo(di, hn::Min(along, hn::Zero(d)));
        i += hn::Lanes(d);
      } while (i < crowd.first[start + 2]);
    }
    strides.push_x[row] = hn::GetLane(hn::SumOfLanes(di, push_x));
    strides.push_z[row] = hn::GetLane(hn::SumOfLanes(di, push_z));
    strides.from_ahead[row] = hn::GetLane(hn::SumOfLanes(di, from_ahead));
  }
}

void accelerate(Troop& troop, Strides& strides) {
  across(troop.size(), [&](auto d, std::size_t row) HWY_ATTR {
    const auto summed = [&](const std::vector<std::int32_t>& column) HWY_ATTR {
      return hn::ConvertTo(d, hn::LoadU(hn::RebindToSigned<decltype(d)>(), &column[row]));
    };
    const auto share = hn::Set(d, 1) - (summed(strides.from_ahead) * hn::Set(d, kSlowingPerPush));
    const auto pace =
        hn::LoadU(d, &strides.speed_mps[row]) * hn::Max(share, hn::Set(d, kSlowestShare));
    const auto push_x = summed(strides.push_x) * hn::Set(d, kPushSpeedMps);
    const auto push_z = summed(strides.push_z) * hn::Set(d, kPushSpeedMps);
    const auto push = hn::Sqrt((push_x * push_x) + (push_z * push_z) + hn::Set(d, kTinyM2));
    const auto limit = hn::Min(hn::Set(d, kMaxPushSpeedMps) / push, hn::Set(d, 1));

    const auto along_axis = [&](auto axis_push, const float& way, const float& at, float& velocity,
                                float& to) HWY_ATTR {
      const auto old = hn::LoadU(d, &velocity);
      const auto next =
          old + (((hn::LoadU(d, &way) * pace) + (axis_push * limit) - old) * hn::Set(d, kAgility));
      hn::StoreU(next, d, &velocity);
      hn::StoreU(hn::LoadU(d, &at) + (next * hn::Set(d, kTickSeconds)), d, &to);
    };
    along_axis(push_x, strides.way_x[row], troop.x[row], troop.vx[row], strides.to_x[row]);
    along_axis(push_z, strides.way_z[row], troop.z[row], troop.vz[row], strides.to_z[row]);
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

void step_within_polygons(Troop& troop, const nav::Tile& tile, Strides& strides) {
  strides.exceptions.clear();
  for (std::uint32_t row = 0; row < troop.size(); ++row) {
    const std::uint16_t polygon = troop.polygon[row];
    const Vec2 to{strides.to_x[row], strides.to_z[row]};
    if (polygon == kLost || !contains(tile.outlines[polygon], to)) {
      strides.exceptions.push_back(row);
      continue;
    }
    troop.x[row] = to.x;
    troop.y[row] = tile.height_at(polygon, to);
    troop.z[row] = to.z;
  }
}

}  // namespace redoubt::game::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redoubt::game {

HWY_EXPORT(find_cells);
HWY_EXPORT(find_near_border);
HWY_EXPORT(find_ways);
HWY_EXPORT(jostle);
HWY_EXPORT(accelerate);
HWY_EXPORT(step_within_polygons);

void Strides::resize(std::size_t rows) {
  const auto resize_all = [rows](auto&... columns) { (columns.resize(rows), ...); };
  if (rows > way_x.size())
    resize_all(way_x, way_z, speed_mps, push_x, push_z, from_ahead, to_x, to_z);
}

void find_cells(Vec2 corner, std::span<const float> x, std::span<const float> z,
                std::int32_t* cells) {
  HWY_DYNAMIC_DISPATCH(find_cells)(corner, x, z, cells);
}

void find_near_border(const Troop& troop, Vec2 corner, float margin_m,
                      std::vector<std::uint32_t>& rows) {
  HWY_DYNAMIC_DISPATCH(find_near_border)(troop, corner, margin_m, rows);
}

void find_ways(const Troop& troop, std::span<const nav::Heading> headings,
               std::span<const float> kind_speeds_mps, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(find_ways)(troop, headings, kind_speeds_mps, strides);
}

void jostle(const Troop& troop, const Crowd& crowd, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(jostle)(troop, crowd, strides);
}

void accelerate(Troop& troop, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(accelerate)(troop, strides);
}

void step_within_polygons(Troop& troop, const nav::Tile& tile, Strides& strides) {
  HWY_DYNAMIC_DISPATCH(step_within_polygons)(troop, tile, strides);
}

}  // namespace redoubt::game
#endif
