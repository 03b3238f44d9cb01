#include "server/games/defense/crowd/crowd.hpp"

#include <utility>

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/crowd/steering.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::defense {
namespace {

constexpr float kReachM = kPersonalSpaceM + 0.005F;  // with room for rounding
constexpr float kSpanM = kPartitionM + (2 * kReachM);
constexpr int kMaxStrips = static_cast<int>(kSpanM / kReachM);
constexpr int kMaxColumns = 3 * kMaxStrips;
// Enough to fill most lanes of a vector.
constexpr int kSoldiersPerStrip = 20;

}  // namespace

// About one cell for each soldier, so that a sparse partition does not pay for a fine grid.
void Crowd::choose_grid(Vec2 corner, float side_m, std::size_t soldiers) {
  const int count = static_cast<int>(soldiers);
  const int strips = std::clamp(count / kSoldiersPerStrip, 1, kMaxStrips);
  const int columns = std::clamp(count / strips, 1, kMaxColumns);
  const float span_m = side_m + (2 * kReachM);
  grid = {Slicing::covering(corner.x - kReachM, span_m, columns),
          Slicing::covering(corner.z - kReachM, span_m, strips), columns + 1};
  reach_columns = static_cast<int>(kReachM * grid.columns.per_m) + 1;
}

// A counting sort. Each cell's counter is the entry after its own, which leaves it at the next
// cell's start.
void Crowd::sort(Vec2 corner, const PartitionSoldiers& soldiers,
                 std::span<const Vec3> halo_soldiers, float side_m) {
  const std::size_t rows = soldiers.size();
  choose_grid(corner, side_m, rows);
  grow_to(rows + halo_soldiers.size() + (grid.strips.count * kMaxLanes), x, y, z, push_x, push_z,
          crowding, places);
  starts_.assign(static_cast<std::size_t>(grid.strips.count) * grid.stride, 0);
  std::uint32_t* const counters = starts_.data() + 1;

  find_cells(soldiers.points(), grid, places.data());
  for (std::size_t row = 0; row < rows; ++row) ++counters[places[row]];
  for (const Vec3& position : halo_soldiers) ++counters[grid.cell_at(flat(position))];

  std::uint32_t next = 0;
  for (std::size_t first = 0; first < starts_.size(); first += grid.stride) {
    next = (next + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
    for (std::uint32_t& start : std::span(starts_).subspan(first, grid.stride))
      next += std::exchange(start, next);
  }

  const auto put = [counters, xs = x.data(), zs = z.data()](std::uint32_t cell, Vec2 point) {
    const std::uint32_t place = counters[cell]++;
    xs[place] = point.x;
    zs[place] = point.z;
    return place;
  };
  for (std::size_t row = 0; row < rows; ++row)
    places[row] = put(places[row], {soldiers.x[row], soldiers.z[row]});
  for (std::size_t row = 0; has_floors && row < rows; ++row) y[places[row]] = soldiers.y[row];
  for (const Vec3& position : halo_soldiers)
    y[put(grid.cell_at(flat(position)), flat(position))] = position.y;
}

}  // namespace redoubt::defense
