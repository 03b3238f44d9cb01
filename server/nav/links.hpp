// Joins a tile's polygons to each other and to those of the four tiles beside it.
#pragma once

#include "server/nav/mesh.hpp"

namespace redoubt::nav {

// Replaces the links of `tile`, which is the mesh's tile `id`. It reads only the polygons and gates
// of the others, so any number of tiles can be linked at once. Every link has a twin that leads
// back.
void link_tile(const Mesh& mesh, PartitionId id, Tile& tile);

}  // namespace redoubt::nav
