// The navmesh of bare terrain, for one size of walker. Immutable, so matches share it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "server/nav/mesh.hpp"
#include "server/terrain/terrain.hpp"
#include "shared/core/fork.hpp"
#include "shared/core/result.hpp"

namespace redoubt::nav {

struct Bake {
  Agent agent;
  std::vector<std::vector<Layer>> layers;  // by tile
  Mesh mesh;
};

// `tile_done` is called once for each tile, from any thread. An error's place is left for the
// caller.
[[nodiscard]] Result<std::shared_ptr<const Bake>> bake(const terrain::Terrain& terrain,
                                                       const Agent& agent, Fork& fork,
                                                       const std::function<void()>& tile_done = {});

}  // namespace redoubt::nav
