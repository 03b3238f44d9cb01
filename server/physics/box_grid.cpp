#include "server/physics/box_grid.hpp"

#include <numeric>

namespace redoubt::physics {
namespace {

// Cells grow until the average box covers no more than this, which bounds the memory.
constexpr std::size_t kMaxEntriesPerBox = 8;

}  // namespace

void BoxGrid::build(std::span<const Box> boxes, float least_cell_m) {
  boxes_ = boxes;
  side_ = 1;
  while (std::size_t{side_} * side_ < boxes.size()) side_ *= 2;
  cells_per_m_ = 1 / least_cell_m;
  while (!count_entries()) cells_per_m_ /= 2;

  // Each count becomes its bucket's end, and filling the bucket backwards leaves its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for (auto index = static_cast<std::uint32_t>(boxes.size()); index-- > 0;) {
    for_each_bucket(cells_under(boxes[index]),
                    [&](std::uint32_t bucket) { entries_[--starts_[bucket]] = index; });
  }
}

// Returns false if there would be too many entries.
bool BoxGrid::count_entries() {
  starts_.assign((std::size_t{side_} * side_) + 1, 0);
  std::size_t total = 0;
  for (const Box& box : boxes_) {
    const Cells cells = cells_under(box);
    total += std::size_t{cells.columns} * cells.rows;
    if (total > kMaxEntriesPerBox * boxes_.size()) return false;
    for_each_bucket(cells, [&](std::uint32_t bucket) { ++starts_[bucket]; });
  }
  return true;
}

}  // namespace redoubt::physics
