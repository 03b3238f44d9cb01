// Steers a horde that fits in one block all at once. Its partitions hold a handful of soldiers
// each, so one by one they would leave most lanes empty, and spend more on halos than on steering.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/games/defense/crowd/kernels.hpp"
#include "server/games/defense/crowd/march.hpp"

namespace redoubt::defense {

// Scratch space. Call start(), add() each occupied partition, and then steer().
class SmallHorde {
 public:
  static constexpr std::size_t kMaxSoldiers = SoldierBlock::kMaxRows;

  void start(std::size_t soldiers);
  // Adds to the result what becomes of soldiers with no route.
  void add(const MarchContext& context, const SoldierBlock& soldiers, MarchResult& result);
  // Sets the velocities of all who were added.
  void steer(Tick tick, bool has_floors);

 private:
  std::vector<SoldierBlock> parts_;
  PartitionSoldiers all_;  // only what steering reads is copied
  std::size_t rows_ = 0;
  Vec2 min_;
  Vec2 max_;
  Crowd crowd_;
  Strides strides_;
};

}  // namespace redoubt::defense
