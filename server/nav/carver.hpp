// Keeps a navmesh equal to the baked one with a list of obstacles carved out.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/nav/bake.hpp"
#include "server/nav/polygons.hpp"

namespace redoubt::nav {

// The mesh depends only on the current list, not on earlier ones. Copies of the mesh are unaffected
// by later carving.
class Carver {
 public:
  Carver(std::shared_ptr<const Bake> bake, Cut cut);

  // Rebuilds, in parallel, the tiles in which `wanted` differs from the last list. Both are sorted
  // by id.
  void carve(std::span<const Obstacle> wanted, Fork& fork);

  [[nodiscard]] const Bake& bake() const { return *bake_; }
  // Counts the carvings that changed something.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const std::vector<Obstacle>& obstacles() const { return obstacles_; }
  // The tiles that the last carving cut again, in ascending order.
  [[nodiscard]] std::span<const PartitionId> rebuilt() const { return rebuilt_; }

  // Replaces `tiles` with those in which the two lists differ, in ascending order.
  void find_changed_tiles(std::span<const Obstacle> before, std::span<const Obstacle> after,
                          std::vector<PartitionId>& tiles) const;

  template <class Visit>
  void for_each_tile_of(const Obstacle& obstacle, Visit visit) const {
    const Box box = padded(obstacle.box, bake_->agent);
    mesh_.grid().for_each_touching(flat(box.min), flat(box.max), visit);
  }

 private:
  void find_tiles_to_relink();
  std::shared_ptr<Tile> spare_tile();

  std::shared_ptr<const Bake> bake_;
  Cut cut_;
  std::uint64_t version_ = 0;
  Mesh mesh_;
  std::vector<Obstacle> obstacles_;
  std::vector<PartitionId> rebuilt_;
  std::vector<PartitionId> relinked_;          // those, and the tiles beside them
  std::vector<std::shared_ptr<Tile>> drafts_;  // by position in relinked_
  std::vector<std::shared_ptr<Tile>> own_;     // by tile; empty while the mesh has the baked one
  // Reused for their memory once no mesh holds them.
  std::vector<std::shared_ptr<Tile>> retired_;
};

}  // namespace redoubt::nav
