#include "server/bench/tiles.hpp"

#include <span>

#include "server/engine/pool.hpp"

namespace redoubt::bench {
namespace {

// In the middle of the tile, and tall enough to cut every floor.
Box wall_in(const PartitionGrid& grid, PartitionId tile) {
  constexpr float kReachM = 1000;
  const Vec2 corner = grid.corner_of(tile) + Vec2{kPartitionM / 2, kPartitionM / 2};
  return {at_height(corner, -kReachM), at_height(corner + Vec2{kCellM, kCellM}, kReachM)};
}

}  // namespace

TileChurn::TileChurn(const defense::Game& game, std::uint32_t tiles)
    : obstacles_(game.routes().foot.obstacles),
      walls_(tiles),
      carver_(game.setup().level->foot_nav, nav::Cut::detour),
      executor_({engine::Declaration{.name = "navmesh"}},
                [this](std::size_t /*stage*/, Fork& fork) { carver_.carve(obstacles_, fork); }) {
  const PartitionGrid& grid = game.setup().level->grid;
  defense::Ids ids = game.state().ids;
  for (std::uint32_t i = 0; i < tiles; ++i) {
    obstacles_.push_back({ids.take(), wall_in(grid, i * grid.count() / tiles)});
  }
  engine::PoolFork fork;
  carver_.carve(obstacles_, fork);
}

const engine::TickTiming& TileChurn::tick(const engine::Schedule& schedule) {
  for (nav::Obstacle& wall : std::span(obstacles_).last(walls_)) {
    wall.box.min.x += stride_m_;
    wall.box.max.x += stride_m_;
  }
  stride_m_ = -stride_m_;
  // With one stage and nothing to publish, splitting is all that tells schedules apart.
  const engine::TickTiming& timing = executor_.run({.split = schedule.split});
  tiles_rebuilt_ += carver_.rebuilt().size();
  return timing;
}

}  // namespace redoubt::bench
