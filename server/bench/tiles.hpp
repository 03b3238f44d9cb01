// The navmesh stage by itself, under a steady load that no scene puts on it.
#pragma once

#include <cstdint>
#include <vector>

#include "server/engine/executor.hpp"
#include "server/games/defense/game.hpp"
#include "server/nav/carver.hpp"

namespace redoubt::bench {

// Carves a match's obstacles out of its foot soldiers' navmesh, with one more wall in each of some
// tiles spread over the map. Every tick moves those walls, and rebuilds their tiles.
class TileChurn {
 public:
  // The map must have at least `tiles` tiles.
  TileChurn(const defense::Game& game, std::uint32_t tiles);

  const engine::TickTiming& tick(const engine::Schedule& schedule);
  [[nodiscard]] std::uint64_t tiles_rebuilt() const { return tiles_rebuilt_; }

 private:
  std::vector<nav::Obstacle> obstacles_;  // the match's, and then the walls
  std::uint32_t walls_;
  float stride_m_ = kCellM;
  nav::Carver carver_;
  engine::Executor executor_;
  std::uint64_t tiles_rebuilt_ = 0;
};

}  // namespace redoubt::bench
