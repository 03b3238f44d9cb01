// Collisions with a height grid. Sampling it costs a fraction of testing its triangles, and since
// all below it is solid, no speed takes a body through.
#pragma once

#include "server/physics/contacts.hpp"
#include "server/terrain/terrain.hpp"

namespace redoubt::physics {

// The plane of the ground at one point.
struct Slope {
  float height_m;
  Vec2 gradient;

  [[nodiscard]] Vec3 normal() const { return glm::normalize(Vec3{-gradient.x, 1, -gradient.z}); }
  // How far a move takes a point up from the plane.
  [[nodiscard]] float lift_m(const Vec3& move) const { return move.y - dot(gradient, flat(move)); }
};

class Ground {
 public:
  // The grid must outlive it.
  explicit Ground(const terrain::HeightGrid& grid);

  [[nodiscard]] bool empty() const { return grid_->empty(); }

  // The ground must not be empty. Points outside are clamped to the edge.
  [[nodiscard]] Slope slope_at(Vec2 point) const {
    const float u = std::min(std::max(point.x * cells_per_m_, 0.0F), cells_.x);
    const float v = std::min(std::max(point.z * cells_per_m_, 0.0F), cells_.z);
    const int column = std::min(static_cast<int>(u), grid_->columns - 2);
    const int row = std::min(static_cast<int>(v), grid_->rows - 2);
    const Vec2 within{u - static_cast<float>(column), v - static_cast<float>(row)};

    const float first = grid_->corner(column, row).y;
    const float last = grid_->corner(column + 1, row + 1).y;
    const int along_x = within.x > within.z ? 1 : 0;
    const float middle = grid_->corner(column + along_x, row + 1 - along_x).y;
    // Indexed rather than branched on, since either half of a cell is as likely as the other.
    const std::array rises{last - middle, middle - first};
    const Vec2 rise{rises[along_x], rises[1 - along_x]};
    return {first + dot(rise, within), rise * cells_per_m_};
  }

  // Whether the box is wholly above it, going by the corners of the cells underneath.
  [[nodiscard]] bool is_below(const Box& box) const {
    if (empty() || box.min.y > highest_m_) return true;
    const int last_row = cell_of(box.max.z, cells_.z) + 1;
    const int last_column = cell_of(box.max.x, cells_.x) + 1;
    float top_m = -terrain::kMaxHeightM;
    for (int row = cell_of(box.min.z, cells_.z); row <= last_row; ++row) {
      for (int column = cell_of(box.min.x, cells_.x); column <= last_column; ++column)
        top_m = std::max(top_m, grid_->corner(column, row).y);
    }
    return box.min.y > top_m;
  }

  // Each appends contacts. The turn is in radians about the map's axes.
  void collide_box(const Solid& box, Vec3 travel, Vec3 turn, Contacts& contacts) const;
  void collide_sphere(const Solid& sphere, Vec3 travel, Contacts& contacts) const;

  template <class Visit>
  void for_each_triangle(const Box& near, Visit visit) const {
    for_each_half_cell(near, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
      if (const auto triangle = triangle_of(a, b, c)) visit(*triangle);
    });
  }

 private:
  [[nodiscard]] int cell_of(float metres, float cells) const {
    return static_cast<int>(std::min(std::max(metres * cells_per_m_, 0.0F), cells - 1));
  }

  // Visits the corners of each triangle that may reach into the box.
  template <class Visit>
  void for_each_half_cell(const Box& near, Visit visit) const {
    if (empty() || near.min.y > highest_m_) return;
    const auto offer = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
      if (std::max(std::max(a.y, b.y), c.y) >= near.min.y) visit(a, b, c);
    };
    const int last_row = cell_of(near.max.z, cells_.z);
    const int last_column = cell_of(near.max.x, cells_.x);
    for (int row = cell_of(near.min.z, cells_.z); row <= last_row; ++row) {
      for (int column = cell_of(near.min.x, cells_.x); column <= last_column; ++column) {
        const Vec3 first = grid_->corner(column, row);
        const Vec3 last = grid_->corner(column + 1, row + 1);
        offer(first, last, grid_->corner(column + 1, row));
        offer(first, grid_->corner(column, row + 1), last);
      }
    }
  }

  void collide_corner(const Vec3& corner, const Vec3& travel, Contacts& contacts) const;

  const terrain::HeightGrid* grid_;
  float cells_per_m_;
  Vec2 cells_;
  float highest_m_ = -terrain::kMaxHeightM;
  float steepest_ = 0;  // no gradient is greater
};

}  // namespace redoubt::physics
