// All that never moves, indexed for collisions: a map's terrain, and a match's fixtures on it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/physics/box_grid.hpp"
#include "server/physics/geometry.hpp"
#include "server/terrain/terrain.hpp"

namespace redoubt::physics {

// From the plane of the ground's triangle over or under the point.
[[nodiscard]] Clearance ground_clearance(const terrain::HeightGrid& ground, Vec3 point);

class Scenery {
 public:
  explicit Scenery(std::shared_ptr<const terrain::Terrain> terrain);
  Scenery(const Scenery&) = delete;
  Scenery& operator=(const Scenery&) = delete;

  [[nodiscard]] Vec2 size_m() const { return terrain_->size_m; }
  [[nodiscard]] const terrain::HeightGrid& ground() const { return terrain_->ground; }

  template <class Visit>
  void for_each_block(const Box& near, Visit visit) const {
    block_grid_.for_each_overlapping(near, [&](std::uint32_t i) { visit(terrain_->blocks[i]); });
  }

  template <class Visit>
  void for_each_mesh_triangle(const Box& near, Visit visit) const {
    triangle_grid_.for_each_overlapping(near, [&](std::uint32_t i) { visit(triangles_[i]); });
  }

  template <class Visit>
  void for_each_ground_triangle(const Box& near, Visit visit) const {
    const terrain::HeightGrid& grid = ground();
    if (grid.empty()) return;
    const auto cell = [&](float metres, int corners) {
      return static_cast<int>(
          std::clamp(metres / grid.spacing_m, 0.0F, static_cast<float>(corners - 2)));
    };
    const auto offer = [&](Vec3 a, Vec3 b, Vec3 c) {
      if (std::max({a.y, b.y, c.y}) < near.min.y) return;
      if (const auto triangle = triangle_of(a, b, c)) visit(*triangle);
    };
    const int last_row = cell(near.max.z, grid.rows);
    const int last_column = cell(near.max.x, grid.columns);
    for (int row = cell(near.min.z, grid.rows); row <= last_row; ++row) {
      for (int column = cell(near.min.x, grid.columns); column <= last_column; ++column) {
        const Vec3 first = grid.corner(column, row);
        const Vec3 last = grid.corner(column + 1, row + 1);
        offer(first, last, grid.corner(column + 1, row));
        offer(first, grid.corner(column, row + 1), last);
      }
    }
  }

 private:
  std::shared_ptr<const terrain::Terrain> terrain_;
  std::vector<Triangle> triangles_;
  std::vector<Box> triangle_bounds_;
  BoxGrid triangle_grid_;
  BoxGrid block_grid_;
};

// One match's scenery and fixtures. Every world reads the same one, so none holds a copy.
class Statics {
 public:
  explicit Statics(std::shared_ptr<const Scenery> scenery) : scenery_(std::move(scenery)) {}
  Statics(const Statics&) = delete;
  Statics& operator=(const Statics&) = delete;

  void set_fixtures(std::span<const Fixture> fixtures);

  [[nodiscard]] const Scenery& scenery() const { return *scenery_; }

  template <class Visit>
  void for_each_fixture(const Box& near, Visit visit) const {
    fixture_grid_.for_each_overlapping(near, [&](std::uint32_t i) { visit(fixtures_[i]); });
  }

  // Blocks and fixtures alike.
  template <class Visit>
  void for_each_box(const Box& near, Visit visit) const {
    scenery_->for_each_block(near, visit);
    for_each_fixture(near, visit);
  }

 private:
  std::shared_ptr<const Scenery> scenery_;
  std::vector<Box> fixtures_;
  BoxGrid fixture_grid_;
};

}  // namespace redoubt::physics
