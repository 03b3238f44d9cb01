// Finds which of many boxes overlap a given one. It indexes bodies, fixtures, blocks and triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/geometry.hpp"

namespace redoubt::physics {

// Square cells on the ground plane, wrapped round a table that is sized by the number of boxes. So
// its cost does not grow with the map, and it is cheap enough to build anew every tick.
class BoxGrid {
 public:
  // A placeholder for a box that no search should find. It costs searches nothing.
  static constexpr Box kAbsent{Vec3{1}, Vec3{0}};

  // The boxes must stay where they are while the grid is in use.
  void build(std::span<const Box> boxes, float least_cell_m);

  // Calls visit(index) once for each box that overlaps this one, in a repeatable order.
  template <class Visit>
  void for_each_overlapping(const Box& box, Visit visit) const {
    for_each_overlapping(box, SIZE_MAX, visit);
  }

  // The same, for no more than the first `limit` of them.
  template <class Visit>
  void for_each_overlapping(const Box& box, std::size_t limit, Visit visit) const {
    if (boxes_.empty()) return;
    const Cells cells = cells_under(box);
    for_each_bucket(cells, [&](std::uint32_t bucket) {
      const std::uint32_t end = limit == 0 ? 0 : starts_[bucket + 1];
      for (std::uint32_t entry = starts_[bucket]; entry < end; ++entry) {
        const Box& other = boxes_[entries_[entry]];
        if (!overlap(box, other)) continue;
        // Two boxes may share many cells. Only the first of them reports the pair.
        const std::uint32_t first = bucket_of(std::max(cells.x, cell_of(other.min.x)),
                                              std::max(cells.z, cell_of(other.min.z)));
        if (first != bucket) continue;
        visit(entries_[entry]);
        if (--limit == 0) return;
      }
    });
  }

 private:
  struct Cells {
    std::uint32_t x, z, columns, rows;
  };

  [[nodiscard]] std::uint32_t cell_of(float metres) const {
    return static_cast<std::uint32_t>(std::clamp(metres * cells_per_m_, 0.0F, 1e6F));
  }

  [[nodiscard]] std::uint32_t bucket_of(std::uint32_t x, std::uint32_t z) const {
    return ((z & (side_ - 1)) * side_) + (x & (side_ - 1));
  }

  // Covers the table at most once, so that no bucket is visited twice.
  [[nodiscard]] Cells cells_under(const Box& box) const {
    if (box.min.x > box.max.x) return {};
    const std::uint32_t x = cell_of(box.min.x);
    const std::uint32_t z = cell_of(box.min.z);
    return {x, z, std::min(cell_of(box.max.x) - x + 1, side_),
            std::min(cell_of(box.max.z) - z + 1, side_)};
  }

  template <class Visit>
  void for_each_bucket(const Cells& cells, Visit visit) const {
    for (std::uint32_t z = cells.z; z < cells.z + cells.rows; ++z) {
      for (std::uint32_t x = cells.x; x < cells.x + cells.columns; ++x) visit(bucket_of(x, z));
    }
  }

  bool count_entries();

  std::span<const Box> boxes_;
  float cells_per_m_ = 1;
  std::uint32_t side_ = 1;              // of the table; a power of two
  std::vector<std::uint32_t> starts_;   // each bucket's first entry, then the end
  std::vector<std::uint32_t> entries_;  // indices of boxes, by bucket
};

}  // namespace redoubt::physics
