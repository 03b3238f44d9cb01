// All that never moves, indexed for collisions: a map's terrain, and a match's fixtures on it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/physics/box_grid.hpp"
#include "server/physics/geometry.hpp"
#include "server/physics/ground.hpp"
#include "server/terrain/terrain.hpp"

namespace redoubt::physics {

class Scenery {
 public:
  explicit Scenery(std::shared_ptr<const terrain::Terrain> terrain);
  Scenery(const Scenery&) = delete;
  Scenery& operator=(const Scenery&) = delete;

  [[nodiscard]] Vec2 size_m() const { return terrain_->size_m; }
  [[nodiscard]] const Ground& ground() const { return ground_; }

  template <class Visit>
  void for_each_block(const Box& near, Visit visit) const {
    block_grid_.for_each_overlapping(near, [&](std::uint32_t i) { visit(terrain_->blocks[i]); });
  }

  template <class Visit>
  void for_each_mesh_triangle(const Box& near, Visit visit) const {
    triangle_grid_.for_each_overlapping(near, [&](std::uint32_t i) { visit(triangles_[i]); });
  }

 private:
  std::shared_ptr<const terrain::Terrain> terrain_;
  Ground ground_;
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
