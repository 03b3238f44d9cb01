#include "server/game/march/crowd.hpp"

#include <numeric>

#include "server/game/march/kernels.hpp"

namespace redoubt::game {
namespace {

constexpr float kFarAwayM = -1e6F;

}  // namespace

// A counting sort. Counts go two places ahead, so that placing the soldiers leaves the starts
// behind.
void Crowd::fill(Vec2 partition_corner, const Troop& troop, std::span<const Vec3> strangers) {
  corner = partition_corner;
  const std::size_t count = troop.size();
  cells.resize(count);
  find_cells(corner, troop.x, troop.z, cells.data());

  first.fill(0);
  for (const std::int32_t cell : cells) ++first[cell + 2];
  for (const Vec3& stranger : strangers) ++first[cell_of(flat(stranger)) + 2];
  for (int line = 0; line < kSide; ++line) first[(line * kStride) + kSide + 2] = kPadding;
  std::partial_sum(first.begin(), first.end(), first.begin());

  x.assign(first.back(), kFarAwayM);
  y.resize(x.size());
  z.resize(x.size());
  rows.resize(x.size());
  const auto place = [this](int cell, Vec3 position, std::uint32_t row) {
    const std::uint32_t i = first[cell + 1]++;
    x[i] = position.x;
    y[i] = position.y;
    z[i] = position.z;
    rows[i] = row;
  };
  for (std::uint32_t row = 0; row < count; ++row) place(cells[row], troop.position(row), row);
  for (const Vec3& stranger : strangers) place(cell_of(flat(stranger)), stranger, kStranger);
  for (int line = 0; line < kSide; ++line) first[(line * kStride) + kSide + 1] += kPadding;
}

}  // namespace redoubt::game
