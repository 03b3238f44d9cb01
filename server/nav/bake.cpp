#include "server/nav/bake.hpp"

#include <fmt/format.h>

#include "server/nav/links.hpp"
#include "server/nav/polygons.hpp"
#include "server/nav/voxelize.hpp"

namespace redoubt::nav {
namespace {

// So that even a tile cut into one polygon for each voxel can number them in 16 bits.
constexpr std::size_t kMaxLayers = 15;

}  // namespace

Result<std::shared_ptr<const Bake>> bake(const terrain::Terrain& terrain, const Agent& agent,
                                         Fork& fork, const std::function<void()>& tile_done) {
  const PartitionGrid grid = PartitionGrid::covering(terrain.size_m);
  auto result = std::make_shared<Bake>(
      Bake{agent, std::vector<std::vector<Layer>>(grid.count()), Mesh(grid)});

  const Voxelizer voxelizer(terrain, agent);
  std::vector<std::shared_ptr<Tile>> tiles(grid.count());
  fork.each(grid.count(), [&](std::size_t id) {
    std::optional<std::vector<Layer>> layers = voxelizer.layers_of(static_cast<PartitionId>(id));
    if (layers && layers->size() <= kMaxLayers) {
      result->layers[id] = std::move(*layers);
      tiles[id] = std::make_shared<Tile>(Tile{.layers = result->layers[id]});
      cut_polygons(*tiles[id], {}, agent, Cut::detour);
    }
    if (tile_done) tile_done();
  });

  for (PartitionId id = 0; id < grid.count(); ++id) {
    if (!tiles[id]) {
      const Vec2 corner = grid.corner_of(id);
      return fail("",
                  fmt::format("the {} m square at x {}, z {} has more than {} floors or 255 "
                              "separate patches of ground",
                              kPartitionM, corner.x, corner.z, kMaxLayers),
                  "smooth or simplify the terrain there");
    }
    result->mesh.set_tile(id, tiles[id]);
  }
  result->mesh.renumber();
  fork.each(grid.count(), [&](std::size_t id) {
    link_tile(result->mesh, static_cast<PartitionId>(id), *tiles[id]);
  });
  return result;
}

}  // namespace redoubt::nav
