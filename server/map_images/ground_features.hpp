// What the colour of a map's ground depends on, measured from above on a coarse grid.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "server/map_images/canvas.hpp"
#include "server/terrain/map.hpp"

namespace redoubt::map_images {

struct GroundPlan {
  const terrain::Terrain& terrain;
  const terrain::Dressing& dressing;
  std::vector<Vec3> camps;  // the base and the spawns
  std::vector<std::vector<Vec3>> routes;
};

// The floor that is painted is the height grid, or without one the top of the mesh.
enum Trait : std::size_t {
  altitude,  // 0 at the lowest and 1 at the highest, or less on a gentle map
  slope,     // rise over run
  hollow_m,  // how far it lies below its surroundings
  wall_m,    // to the nearest block
  road_m,    // to the middle of the nearest route, or the edge of a camp
  shelter,   // from 0 to 1, under a prop or a deck
  canopy,    // from 0 to 1, among trees
  storeyed,  // from 0 to 1, where several floors of a mesh share the paint
  trait_count
};

using Site = std::array<float, trait_count>;

[[nodiscard]] Canvas<Site> measure_ground(const GroundPlan& plan);

}  // namespace redoubt::map_images
