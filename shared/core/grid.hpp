// The two grids over a map, whose corner is at (0, 0): 2 m build cells and 32 m partitions.
// A partition of the horde, a tile of the navmesh and a region of the stream are the same square.
#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt {

inline constexpr float kCellM = 2;
inline constexpr float kPartitionM = 32;

struct Cell {
  std::int32_t x = 0;
  std::int32_t z = 0;

  friend constexpr auto operator<=>(Cell, Cell) = default;
};

inline Cell cell_at(Vec2 point) {
  return {static_cast<std::int32_t>(std::floor(point.x / kCellM)),
          static_cast<std::int32_t>(std::floor(point.z / kCellM))};
}

constexpr Vec2 centre_of(Cell cell) {
  return {(static_cast<float>(cell.x) + 0.5F) * kCellM,
          (static_cast<float>(cell.z) + 0.5F) * kCellM};
}

// Partitions are numbered row by row. They depend on the map alone, never on the thread count.
struct PartitionGrid {
  int columns = 1;
  int rows = 1;

  static PartitionGrid covering(Vec2 size_m) {
    return {std::max(1, static_cast<int>(std::ceil(size_m.x / kPartitionM))),
            std::max(1, static_cast<int>(std::ceil(size_m.z / kPartitionM)))};
  }

  [[nodiscard]] PartitionId count() const { return static_cast<PartitionId>(columns * rows); }
  [[nodiscard]] int column_of(PartitionId id) const { return static_cast<int>(id) % columns; }
  [[nodiscard]] int row_of(PartitionId id) const { return static_cast<int>(id) / columns; }

  [[nodiscard]] bool contains(int column, int row) const {
    return column >= 0 && row >= 0 && column < columns && row < rows;
  }

  [[nodiscard]] PartitionId id(int column, int row) const {
    return static_cast<PartitionId>((row * columns) + column);
  }

  [[nodiscard]] Vec2 corner_of(PartitionId id) const {
    return Vec2{static_cast<float>(column_of(id)), static_cast<float>(row_of(id))} * kPartitionM;
  }

  // A point off the map belongs to the nearest partition.
  [[nodiscard]] PartitionId at(Vec2 point) const {
    return id(index_along(point.x, columns), index_along(point.z, rows));
  }

  // Visits, in ascending order, each partition that the rectangle touches.
  template <class Visit>
  void for_each_touching(Vec2 min, Vec2 max, Visit visit) const {
    for (int row = index_along(min.z, rows); row <= index_along(max.z, rows); ++row) {
      for (int column = index_along(min.x, columns); column <= index_along(max.x, columns);
           ++column) {
        visit(id(column, row));
      }
    }
  }

  template <class Visit>
  void for_each_near(Vec2 centre, float reach_m, Visit visit) const {
    for_each_touching(centre - Vec2{reach_m, reach_m}, centre + Vec2{reach_m, reach_m}, visit);
  }

  // Visits a partition and the eight around it, in ascending order.
  template <class Visit>
  void for_each_around(PartitionId id, Visit visit) const {
    for_each_near(corner_of(id) + Vec2{kPartitionM / 2, kPartitionM / 2}, kPartitionM, visit);
  }

 private:
  static int index_along(float metres, int count) {
    return static_cast<int>(
        std::min(std::max(0.0F, metres / kPartitionM), static_cast<float>(count - 1)));
  }
};

}  // namespace redoubt
