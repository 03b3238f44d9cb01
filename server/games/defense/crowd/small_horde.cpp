#include "server/games/defense/crowd/small_horde.hpp"

#include <algorithm>

#include "server/games/defense/crowd/search.hpp"

namespace redoubt::defense {

void SmallHorde::start(std::size_t soldiers) {
  parts_.clear();
  all_.resize(soldiers);
  rows_ = 0;
  min_ = {nav::kNoRoute, nav::kNoRoute};
  max_ = {};
}

void SmallHorde::add(const MarchContext& context, const SoldierBlock& soldiers,
                     MarchResult& result) {
  const nav::Tile& tile = context.routes.mesh.tile(context.partition);
  const nav::Heading* const headings = context.headings().data();
  const std::span slow_areas = context.sites.slow_areas.in(context.partition);
  parts_.push_back(soldiers);
  for (std::uint32_t row = 0; row < soldiers.size(); ++row, ++rows_) {
    const Vec2 at{soldiers.x[row], soldiers.z[row]};
    const std::uint16_t& polygon = soldiers.polygon[row];
    if (polygon != kLost && headings[polygon].has_route()) [[likely]] {
      strides_.set_heading(rows_, headings[polygon]);
    } else {
      strides_.set_heading(rows_, exceptional_heading(context, soldiers, row, result));
    }
    if (polygon != kLost) {
      soldiers.y[row] =
          tile.layers.size() == 1 ? tile.layers.front().height_at(at) : tile.height_at(polygon, at);
    }
    float share = 1;
    for (const SlowArea& area : slow_areas) share = std::min(share, area.share_at(at, false));
    strides_.speed_share[rows_] = share;
    strides_.kind_speed_mps[rows_] = context.kind_speeds_mps[soldiers.kind[row]];
    all_.id[rows_] = soldiers.id[row];
    all_.x[rows_] = at.x;
    all_.y[rows_] = soldiers.y[row];
    all_.z[rows_] = at.z;
    all_.vx[rows_] = soldiers.vx[row];
    all_.vz[rows_] = soldiers.vz[row];
    min_ = {std::min(min_.x, at.x), std::min(min_.z, at.z)};
    max_ = {std::max(max_.x, at.x), std::max(max_.z, at.z)};
  }
}

void SmallHorde::steer(Tick tick, bool has_floors) {
  if (rows_ == 0) return;
  crowd_.has_floors = has_floors;
  crowd_.sort(min_, all_, {}, std::max(kPartitionM, spread_of(max_ - min_)));
  for (int strip = 0; strip < crowd_.grid.strips.count; ++strip) jostle(crowd_, strip);
  const SoldierBlock block = all_.block(0);
  look_up_jostles(block, crowd_, strides_);
  choose_ways(block, strides_);
  accelerate(block, tick, strides_);

  std::size_t next = 0;
  for (const SoldierBlock& part : parts_) {
    for (std::size_t row = 0; row < part.size(); ++row, ++next) {
      part.vx[row] = block.vx[next];
      part.vz[row] = block.vz[next];
      part.jostled[row] = block.jostled[next];
    }
  }
}

}  // namespace redoubt::defense
