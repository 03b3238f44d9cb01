// Where the horde meets the rigid bodies: each pushes the other, and soldiers hack at wrecks.
#pragma once

#include <array>

#include "server/games/defense/caches.hpp"
#include "server/games/defense/crowd/kernels.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/rules.hpp"

namespace redoubt::defense {

// Soldiers cannot push a body along faster than this.
inline constexpr float kMaxShoveSpeedMps = 2.5F;

// Up to 64 of a partition's hulls, with a bit for each in every column and row of cells that it
// reaches. A cell's hulls are those in both its column and its row.
struct HullGroup {
  static constexpr std::size_t kMaxHulls = 64;
  static constexpr int kSide = 32;

  std::span<const Hull> hulls;
  CellGrid grid;
  std::array<std::uint64_t, kSide> by_column{}, by_row{};
};

// Replaces the groups.
void group_hulls(std::span<const Hull> hulls, Vec2 partition_corner,
                 std::vector<HullGroup>& groups);

// Deflects steps that would end inside a hull, and adds the soldiers' effect on it to its shove.
void meet_hulls(const HullGroup& group, const Rules& rules, const SoldierBlock& soldiers,
                Strides& strides, std::span<Shove> shoves);

}  // namespace redoubt::defense
